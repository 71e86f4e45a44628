import { integers, sum } from '../../stats/series';
import { BLOCK, weight, type MatrixShape } from '../matrix';
import type { Program } from '../operations';
import { OnnxBuilder } from './onnx';

/** What WebGPU guarantees, and all that many devices give. */
const MAX_BINDING_BYTES = 128 * 2 ** 20;
const MAX_BINDINGS = 8;

/** A graph input that holds weights: a stretch of the rows of some tensors, taken as one matrix. */
export interface WeightInput {
  name: string;
  type: 'float32' | 'uint8';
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

/** A graph that reads a model's tensors. */
export class ModelGraph extends OnnxBuilder {
  private readonly weights: WeightInput[] = [];

  constructor(
    private readonly shapes: Program['shapes'],
    private readonly maxBytes = MAX_BINDING_BYTES,
  ) {
    super();
  }

  /** The named vectors, end to end. */
  vector(...tensors: string[]): string {
    const shape = [sum(tensors.map((name) => weight(this.shapes, name).columns))];
    return this.weightInput({ type: 'float32', shape, tensors, part: 'floats', firstRow: 0, rows: Infinity });
  }

  /** `value` times the transpose of the tensors' rows, in slices that any device can bind. */
  multiply(value: string, tensors: string[], bias?: string): string {
    const shapes = tensors.map((name) => weight(this.shapes, name));
    const [{ columns, bits }] = shapes;
    const rows = sum(shapes.map((shape) => shape.rows));
    const sliceRows = Math.max(1, Math.floor((8 * this.maxBytes) / (bits * columns) / BLOCK)) * BLOCK;
    const takesBias = bits !== 32 && rows <= sliceRows;
    const products = integers(0, Math.ceil(rows / sliceRows) - 1).map((slice) => {
      const firstRow = slice * sliceRows;
      const shape = { rows: Math.min(sliceRows, rows - firstRow), columns, bits };
      return this.multiplySlice(value, tensors, firstRow, shape, takesBias ? bias : undefined);
    });
    const product = this.joinColumns(products);
    return bias && !takesBias ? this.node('Add', [product, bias]) : product;
  }

  build(): Graph {
    return { model: this.finish(), weights: this.weights };
  }

  private multiplySlice(value: string, tensors: string[], firstRow: number, shape: MatrixShape, bias?: string): string {
    const { rows, columns, bits } = shape;
    const input = (type: WeightInput['type'], part: WeightInput['part'], ...sizes: number[]) =>
      this.weightInput({ type, shape: [rows, ...sizes], tensors, part, firstRow, rows });
    if (bits === 32) return this.node('Gemm', [value, input('float32', 'floats', columns)], { transB: 1 });
    const codes = input('uint8', 'codes', columns / BLOCK, (BLOCK * bits) / 8);
    const inputs = [value, codes, input('float32', 'scales', columns / BLOCK), ...(bias ? ['', '', bias] : [])];
    return this.node('com.microsoft:MatMulNBits', inputs, { K: columns, N: rows, bits, block_size: BLOCK });
  }

  private weightInput(input: Omit<WeightInput, 'name'>): string {
    const name = [input.tensors[0], input.part, input.firstRow].join(' ');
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
export function headGraph({ shapes, width, tables }: Program, maxBytes?: number): Graph {
  const graph = new ModelGraph(shapes, maxBytes);
  const final = graph.input('final', 'float32', ['row', width]);
  graph.node('Identity', [graph.multiply(final, [tables.head])], {}, [graph.output('logits')]);
  return graph.build();
}
