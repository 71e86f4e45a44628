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

  linearBack(slopes: Rows, name: string, onto?: Rows): Rows {
    const matrix = this.weights.matrix(name);
    const outputs = onto ? { ...onto } : this.arena.rows(matrix.columns, slopes.count);
    return matrix.multiplyBack(this.tiled(slopes), outputs, !!onto);
  }

  rmsNormBack(slopes: Rows, value: Rows, scales: string, onto = this.zeros(value.columns, value.count)): Rows {
    const { program, weights } = this;
    const operands = [onto.address, slopes.address, value.address, value.stride, value.columns, weights.vector(scales)];
    const stretch = weight(program.shapes, scales).columns;
    this.heap.run('normaliseBack', value.count, ...operands, program.normEpsilon, stretch);
    return { ...onto };
  }

  attendBack(slopes: Rows, layer: number, ...parts: Rows[]): Rows[] {
    const outputs = parts.map((part) => this.like(part));
    const { biasesOf, shapes, trained } = this.program;
    const name = biasesOf?.(layer);
    const biases =
      name === undefined
        ? undefined
        : { address: this.weights.vector(name), slopes: this.zeros(weight(shapes, name).columns, slopes.count) };
    this.attention.attendBack(layer, parts[0], slopes, outputs, biases);
    if (name && biases && trained.has(name)) this.learnVector(name, biases.slopes);
    return outputs;
  }

  swigluBack(slopes: Rows, gates: Rows, values: Rows): Rows[] {
    const outputs = [this.like(gates), this.like(values)];
    const addresses = [...outputs, slopes, gates, values].map(({ address }) => address);
    this.heap.run('gateBack', slopes.count, ...addresses, slopes.stride);
    return outputs;
  }

  scaleSlopes(slopes: Rows, value: Rows): Rows {
    const [outputs, { address, count, stride, columns }] = [this.like(value), value];
    const operands = [outputs.address, slopes.address, address, stride, columns, this.program.normEpsilon];
    this.heap.run('scaleSlopes', count, ...operands);
    return outputs;
  }

  learnMatrix(matrix: string, slopes: Rows, value: Rows): void {
    const tasks = Math.ceil(slopes.columns / TILE_INPUTS) * Math.ceil(value.stride / OUTER_COLUMNS);
    const operands = [slopes.address, slopes.stride, slopes.columns, value.address, value.stride, value.count];
    this.heap.run('addOuter', tasks, weight(this.gradients, matrix).address, ...operands);
  }

  learnVector(vector: string, { address, stride, count }: Rows): void {
    this.heap.run('addRows', stride / TILE_ROWS, weight(this.gradients, vector).address, address, stride, count);
  }

  protected override space(_: string, columns: number, count: number): Rows {
    return this.arena.rows(columns, count);
  }

  private like({ columns, count }: Rows): Rows {
    return this.arena.rows(columns, count);
  }
}
