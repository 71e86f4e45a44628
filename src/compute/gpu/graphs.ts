import { integers, sum } from '../../stats/series';
import { BLOCK, weight, type MatrixShape } from '../matrix';
import type { Program } from '../operations';
import { OnnxBuilder } from './onnx';

/** What WebGPU guarantees, and all that many devices give. */
export const MAX_BINDING_BYTES = 128 * 2 ** 20;
const MAX_BINDINGS = 8;
/** The backward pass unpacks a slice of a matrix to float32, so a model that trains has smaller slices. */
const MAX_UNPACKED_WEIGHTS = 2 ** 23;

/** A graph input that holds weights: a stretch of the rows of some tensors, taken as one matrix. */
export interface WeightInput {
  /** By its place in the graph, so that blocks of one shape have the same graph. */
  name: string;
  type: 'float32' | 'uint8' | 'uint4';
  shape: number[];
  tensors: string[];
  part: 'floats' | 'codes' | 'scales';
  firstRow: number;
  rows: number;
}

/** Weights are inputs and not constants, so that they can go to the device one by one, and serve several graphs. */
export interface Graph {
  model: Uint8Array;
  weights: WeightInput[];
}

type Slice = MatrixShape & Pick<WeightInput, 'tensors' | 'firstRow'>;

/** A graph that reads a model's tensors. */
export class ModelGraph extends OnnxBuilder {
  private readonly weights: WeightInput[] = [];

  constructor(
    private readonly program: Pick<Program, 'shapes' | 'trained'>,
    private readonly maxBytes = MAX_BINDING_BYTES,
  ) {
    super();
  }

  /** The named vectors, end to end. */
  vector(...tensors: string[]): string {
    const shape = [sum(tensors.map((name) => weight(this.program.shapes, name).columns))];
    return this.weightInput({ type: 'float32', shape, tensors, part: 'floats', firstRow: 0, rows: Infinity });
  }

  /** `value` times the transpose of the tensors' rows, in slices that any device can bind. */
  multiply(value: string, tensors: string[], bias?: string): string {
    const slices = this.slicesOf(tensors);
    const takesBias = slices.length === 1 && slices[0].bits !== 32;
    const product = this.joinColumns(
      slices.map((slice) => this.multiplySlice(value, slice, takesBias ? bias : undefined)),
    );
    return bias && !takesBias ? this.node('Add', [product, bias]) : product;
  }

  /** `value` times the matrix itself, from the same slices. */
  multiplyBackward(value: string, matrix: string): string {
    const products = this.slicesOf([matrix]).map((slice, _, { length }) => {
      const part = length > 1 ? this.columns(value, slice.firstRow, slice.rows) : value;
      return this.node('MatMul', [part, this.unpacked(slice)]);
    });
    return products.reduce((total, product) => this.node('Add', [total, product]));
  }

  build(): Graph {
    return { model: this.finish(), weights: this.weights };
  }

  private slicesOf(tensors: string[]): Slice[] {
    const shapes = tensors.map((name) => weight(this.program.shapes, name));
    const [{ columns, bits }] = shapes;
    const rows = sum(shapes.map((shape) => shape.rows));
    const most = Math.min((8 * this.maxBytes) / bits, this.program.trained.size > 0 ? MAX_UNPACKED_WEIGHTS : Infinity);
    const sliceRows = Math.max(1, Math.floor(most / columns / BLOCK)) * BLOCK;
    return integers(0, Math.ceil(rows / sliceRows) - 1).map((slice) => {
      const firstRow = slice * sliceRows;
      return { tensors, firstRow, rows: Math.min(sliceRows, rows - firstRow), columns, bits };
    });
  }

  private multiplySlice(value: string, slice: Slice, bias?: string): string {
    const { rows, columns, bits } = slice;
    if (bits === 32) return this.node('Gemm', [value, this.unpacked(slice)], { transB: 1 });
    const codes = this.sliceInput(slice, 'uint8', 'codes', columns / BLOCK, (BLOCK * bits) / 8);
    const scales = this.sliceInput(slice, 'float32', 'scales', columns / BLOCK);
    const inputs = [value, codes, scales, ...(bias ? ['', '', bias] : [])];
    return this.node('com.microsoft:MatMulNBits', inputs, { K: columns, N: rows, bits, block_size: BLOCK });
  }

  private unpacked(slice: Slice): string {
    const { rows, columns, bits } = slice;
    if (bits === 32) return this.sliceInput(slice, 'float32', 'floats', columns);
    const codes = this.sliceInput(slice, bits === 4 ? 'uint4' : 'uint8', 'codes', columns / BLOCK, BLOCK);
    const scales = this.sliceInput(slice, 'float32', 'scales', columns / BLOCK, 1);
    const steps = this.node('Sub', [
      this.node('DequantizeLinear', [codes, this.scalar(1)]),
      this.scalar(2 ** (bits - 1)),
    ]);
    return this.reshape(this.node('Mul', [steps, scales]), [rows, columns]);
  }

  private sliceInput(slice: Slice, type: WeightInput['type'], part: WeightInput['part'], ...sizes: number[]): string {
    const { tensors, firstRow, rows } = slice;
    return this.weightInput({ type, shape: [rows, ...sizes], tensors, part, firstRow, rows });
  }

  private weightInput(input: Omit<WeightInput, 'name'>): string {
    const name = `w${this.weights.length}`;
    this.weights.push({ name, ...input });
    return this.input(name, input.type, input.shape);
  }

  /** Concatenates a few values at a time: each takes a binding, and the output takes one. */
  private joinColumns(values: string[]): string {
    if (values.length === 1) return values[0];
    const joined = this.node('Concat', values.slice(0, MAX_BINDINGS - 1), { axis: 1 });
    return this.joinColumns([joined, ...values.slice(MAX_BINDINGS - 1)]);
  }
}

/** Rows of `final` to their `logits`. */
export function headGraph(program: Program, maxBytes?: number): Graph {
  const { width, tables } = program;
  const graph = new ModelGraph(program, maxBytes);
  const final = graph.input('final', 'float32', ['row', width]);
  graph.node('Identity', [graph.multiply(final, [tables.head])], {}, [graph.output('logits')]);
  return graph.build();
}
