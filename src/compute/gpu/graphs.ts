import { integers, sum } from '../../stats/series';
import type { Architecture } from '../../model/architecture';
import { BLOCK, type MatrixShape } from '../matrix';
import { alibiSlopes } from '../../model/positions';
import { headName, lowRankNames, weight, type Layout } from '../../model/weights';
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

/** Weights are inputs and not constants, so that they can go to the device one by one. */
export interface Graph {
  model: Uint8Array;
  weights: WeightInput[];
}

/** Each layer's keys and then its values. */
export function cacheNames({ layers }: Architecture): { past: string; present: string }[] {
  return integers(0, 2 * layers - 1).map((index) => ({ past: `past${index}`, present: `present${index}` }));
}

export const streamName = (layer: number) => `stream${layer}`;
export const halfwayName = (layer: number) => `halfway${layer}`;

class ModelGraph extends OnnxBuilder {
  private readonly weights: WeightInput[] = [];

  constructor(
    private readonly shapes: Layout['shapes'],
    private readonly maxBytes: number,
  ) {
    super();
  }

  /** The named vectors, end to end. */
  vector(...tensors: string[]): string {
    const shape = [sum(tensors.map((name) => weight(this.shapes, name).columns))];
    return this.weightInput({ type: 'float32', shape, tensors, part: 'floats', firstRow: 0, rows: Infinity });
  }

  /** `value` through the named layers, whose outputs come side by side. */
  linear(value: string, ...layers: string[]): string {
    const biases = layers.map((name) => `${name}.bias`).filter((name) => this.shapes.has(name));
    const product = this.multiply(
      value,
      layers.map((name) => `${name}.weight`),
      biases.length > 0 ? this.vector(...biases) : undefined,
    );
    // An adapter runs beside its matrix: merged, most of it would be rounded away at 4 bits.
    const [down, up] = lowRankNames(layers[0]);
    return this.shapes.has(down)
      ? this.node('Add', [product, this.multiply(this.multiply(value, [down]), [up])])
      : product;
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
    const name = `weight${this.weights.length}`;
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

/**
 * The packed step, up to the final norm.
 *
 * Inputs: the new tokens' `embeddings`; `mask`, added to their attention over the cache's slots; `cos` and `sin` by
 * slot; the number of `slots`, and the `lastSlot` that the new tokens take. Outputs: the stream halfway through each
 * block and after it, `final`, and the cache, which must be given the same buffers that it came in.
 */
export function bodyGraph({ architecture, shapes }: Layout): Graph {
  const { width, heads, keyValueHeads, headWidth, layers } = architecture;
  const graph = new ModelGraph(shapes, MAX_BINDING_BYTES);
  const caches = cacheNames(architecture);
  const epsilon = { float: architecture.normEpsilon };

  const embeddings = graph.input('embeddings', 'float32', ['new', width]);
  const [cos, sin] = ['cos', 'sin'].map((name) => graph.input(name, 'float32', ['slots', headWidth / 2]));
  const counts = [graph.input('lastSlot', 'int32', [1]), graph.input('slots', 'int32', [1])];
  let mask = graph.input('mask', 'float32', [1, 1, 'new', 'slots']);
  if (architecture.encoding === 'alibi')
    mask = graph.node('Mul', [mask, graph.floats(alibiSlopes(heads), [heads, 1, 1])]);

  const reshape = (value: string, shape: number[]) => graph.node('Reshape', [value, graph.integers(shape)]);
  const norm = (value: string, name: string) =>
    graph.node('SimplifiedLayerNormalization', [value, graph.vector(`${name}.weight`)], { axis: -1, epsilon });
  /** Returns the sum normalised, and the sum. */
  const addAndNorm = (a: string, b: string, name: string, [normalised, total]: string[]) => {
    const inputs = [a, b, graph.vector(`${name}.weight`)];
    graph.node('com.microsoft:SkipSimplifiedLayerNormalization', inputs, { epsilon }, [normalised, '', '', total]);
    return [normalised, total];
  };

  const project = (value: string, name: string): string[] => {
    const parts = ['q', 'k', 'v'].map((part) => `${name}.${part}`);
    const projections = parts.map((part) => `${part}_proj`);
    const isAdapted = projections.some((layer) => shapes.has(lowRankNames(layer)[0]));
    const widths = new Set(projections.map((layer) => weight(shapes, `${layer}.weight`).bits));
    if (!architecture.headNorms && !isAdapted && widths.size === 1) {
      return [reshape(graph.linear(value, ...projections), [1, -1, (heads + 2 * keyValueHeads) * headWidth]), '', ''];
    }
    return parts.map((part, index) => {
      let product = graph.linear(value, `${part}_proj`);
      if (shapes.has(`${part}_norm.weight`)) product = norm(reshape(product, [-1, headWidth]), `${part}_norm`);
      return reshape(product, [1, -1, (index === 0 ? heads : keyValueHeads) * headWidth]);
    });
  };
  // The operator is causal, which the mask is too, and it rotates by slot, so `cos` and `sin` are given by slot.
  const attend = (value: string, layer: number) => {
    const name = `model.layers.${layer}.self_attn`;
    const halves = caches.slice(2 * layer, 2 * layer + 2);
    const past = halves.map((half) => graph.input(half.past, 'float32', [1, keyValueHeads, 'slots', headWidth]));
    const mixed = graph.node(
      'com.microsoft:GroupQueryAttention',
      [...project(value, name), ...past, ...counts, cos, sin, '', mask],
      { num_heads: heads, kv_num_heads: keyValueHeads, do_rotary: 1 },
      [graph.newName(), ...halves.map(({ present }) => graph.output(present))],
    );
    return graph.linear(reshape(mixed, [-1, heads * headWidth]), `${name}.o_proj`);
  };
  const feedForward = (value: string, name: string) => {
    const silu = graph.node('com.microsoft:QuickGelu', [graph.linear(value, `${name}.gate_proj`)], {
      alpha: { float: 1 },
    });
    return graph.linear(graph.node('Mul', [silu, graph.linear(value, `${name}.up_proj`)]), `${name}.down_proj`);
  };

  let [normalised, stream] = [norm(embeddings, 'model.layers.0.input_layernorm'), embeddings];
  for (let layer = 0; layer < layers; layer++) {
    const block = `model.layers.${layer}`;
    [normalised, stream] = addAndNorm(attend(normalised, layer), stream, `${block}.post_attention_layernorm`, [
      graph.newName(),
      graph.output(halfwayName(layer + 1)),
    ]);
    const isLast = layer === layers - 1;
    [normalised, stream] = addAndNorm(
      feedForward(normalised, `${block}.mlp`),
      stream,
      isLast ? 'model.norm' : `model.layers.${layer + 1}.input_layernorm`,
      [isLast ? graph.output('final') : graph.newName(), graph.output(streamName(layer + 1))],
    );
  }
  return graph.build();
}

/** Rows of `final` to their `logits`. */
export function headGraph({ architecture, shapes }: Layout, maxBytes = MAX_BINDING_BYTES): Graph {
  const graph = new ModelGraph(shapes, maxBytes);
  const final = graph.input('final', 'float32', ['row', architecture.width]);
  graph.node('Identity', [graph.multiply(final, [headName(architecture)])], {}, [graph.output('logits')]);
  return graph.build();
}
