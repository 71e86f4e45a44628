import type { BackwardOperations } from '../derivatives';
import { weight } from '../matrix';
import { OUTER_COLUMNS, TILE_INPUTS, TILE_ROWS } from '../simd/assembly/layout';
import { strideOf, type Rows } from '../simd/tiled';
import { Arena } from './arena';
import { WasmOperations } from './wasm-operations';

/** The operations and their derivatives, with every result kept until the arena frees it. */
export class WasmBackward extends WasmOperations implements BackwardOperations<Rows> {
  readonly arena = new Arena(this.heap);
  /** By trained tensor. */
  readonly gradients = new Map(
    [...this.program.trained].map((name) => {
      const { rows: count, columns } = weight(this.program.shapes, name);
      const stride = strideOf(columns);
      return [name, { address: this.heap.allocate(count * stride), count, columns, stride }];
    }),
  );

  /** With their padding. */
  floatsOf({ address, count, stride }: Rows): Float32Array {
    return this.heap.floats(address, count * stride);
  }

  zeros(columns: number, count: number): Rows {
    const rows = this.arena.rows(columns, count);
    this.floatsOf(rows).fill(0);
    return rows;
  }

  copy(value: Rows, target = this.like(value)): Rows {
    if (target.address !== value.address) this.floatsOf(target).set(this.floatsOf(value));
    return { ...target };
  }

  linearBackward(grads: Rows, name: string, onto?: Rows): Rows {
    const matrix = this.weights.matrix(name);
    const outputs = onto ? { ...onto } : this.arena.rows(matrix.columns, grads.count);
    return matrix.multiplyBackward(this.tiled(grads), outputs, !!onto);
  }

  rmsNormBackward(grads: Rows, value: Rows, scales: string, onto = this.zeros(value.columns, value.count)): Rows {
    const { program, weights } = this;
    const operands = [onto.address, grads.address, value.address, value.stride, value.columns, weights.vector(scales)];
    const stretch = weight(program.shapes, scales).columns;
    this.heap.run('normaliseBackward', value.count, ...operands, program.normEpsilon, stretch);
    return { ...onto };
  }

  attendBackward(grads: Rows, layer: number, ...parts: Rows[]): Rows[] {
    const outputs = parts.map((part) => this.like(part));
    const { biasesOf, shapes, trained } = this.program;
    const name = biasesOf?.(layer);
    const biases =
      name === undefined
        ? undefined
        : { address: this.weights.vector(name), grads: this.zeros(weight(shapes, name).columns, grads.count) };
    this.attention.attendBackward(layer, parts[0], grads, outputs, biases);
    if (name && biases && trained.has(name)) this.accumulateVectorGrad(name, biases.grads);
    return outputs;
  }

  swigluBackward(grads: Rows, gates: Rows, values: Rows): Rows[] {
    const outputs = [this.like(gates), this.like(values)];
    const addresses = [...outputs, grads, gates, values].map(({ address }) => address);
    this.heap.run('gateBackward', grads.count, ...addresses, grads.stride);
    return outputs;
  }

  scaleGrads(grads: Rows, value: Rows): Rows {
    const outputs = this.like(value);
    const { address, count, stride, columns } = value;
    const operands = [outputs.address, grads.address, address, stride, columns, this.program.normEpsilon];
    this.heap.run('scaleGrads', count, ...operands);
    return outputs;
  }

  accumulateMatrixGrad(matrix: string, grads: Rows, value: Rows): void {
    const tasks = Math.ceil(grads.columns / TILE_INPUTS) * Math.ceil(value.stride / OUTER_COLUMNS);
    const operands = [grads.address, grads.stride, grads.columns, value.address, value.stride, value.count];
    this.heap.run('addOuter', tasks, weight(this.gradients, matrix).address, ...operands);
  }

  accumulateVectorGrad(vector: string, { address, stride, count }: Rows): void {
    this.heap.run('addRows', stride / TILE_ROWS, weight(this.gradients, vector).address, address, stride, count);
  }

  protected override space(_: string, columns: number, count: number): Rows {
    return this.arena.rows(columns, count);
  }

  private like({ columns, count }: Rows): Rows {
    return this.arena.rows(columns, count);
  }
}
