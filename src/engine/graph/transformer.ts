import type { Architecture } from '../model/architecture';
import { BLOCK, floatsOf, quantizedParts, type Matrix } from '../model/matrix';
import { alibiSlopes } from '../model/positions';
import { lowRankNames, weight, type Weights } from '../model/weights';
import { OnnxBuilder, type OnnxModel } from './onnx';

/** What WebGPU guarantees, and all that many devices give. */
export const MAX_BINDING_BYTES = 128 * 2 ** 20;
const MAX_BINDINGS = 8;

/** Half a binding even in float32, which also bounds the copy that WASM makes to dequantize a matrix. */
const MAX_WEIGHTS_IN_SLICE = MAX_BINDING_BYTES / 8;

/** The names of one half of one layer's cache, as the graph's input and as its output. */
export function cacheNames({ layers }: Architecture): { past: string; present: string }[] {
  return Array.from({ length: 2 * layers }, (_, index) => ({ past: `past${index}`, present: `present${index}` }));
}

/**
 * The packed step, up to the final norm.
 *
 * Inputs: `embeddings`, `cos` and `sin` for each new token; `keep`, the cache slots to carry over; `mask`, added to
 * each new token's attention over the kept slots and then the new tokens; `reads`, the new tokens to report.
 * Outputs: `activations` [read, (layers + 1) × width], `final` [read, width], and the new cache.
 */
export function bodyGraph(architecture: Architecture, weights: Weights): OnnxModel {
  const { width, heads, keyValueHeads, headWidth } = architecture;
  const group = heads / keyValueHeads;
  const graph = new OnnxBuilder();
  const caches = cacheNames(architecture);

  const embeddings = graph.input('embeddings', 'float32', ['new', width]);
  const cos = graph.input('cos', 'float32', ['new', headWidth / 2]);
  const sin = graph.input('sin', 'float32', ['new', headWidth / 2]);
  const mask = graph.input('mask', 'float32', ['new', 1, 'visible']);
  const keep = graph.input('keep', 'int32', ['kept']);
  const reads = graph.input('reads', 'int32', ['read']);

  const reshape = (value: string, shape: number[]) => graph.node('Reshape', [value, graph.integers(shape)]);
  const transpose = (value: string, perm: number[]) => graph.node('Transpose', [value], { perm });
  const vector = (matrix: Matrix) => graph.weights('float32', [matrix.columns], matrix.bytes);
  const norm = (value: string, name: string, output?: string) => {
    const attributes = { axis: -1, epsilon: { float: architecture.normEpsilon }, stash_type: 1 };
    const scale = vector(weight(weights, `${name}.weight`));
    return graph.node('SimplifiedLayerNormalization', [value, scale], attributes, output);
  };
  const linear = (value: string, name: string) => {
    let product = multiply(graph, value, weight(weights, `${name}.weight`));
    // An adapter runs beside its matrix: merged, most of it would be rounded away at 4 bits.
    const [down, up] = lowRankNames(name).map((part) => weights.get(part));
    if (down && up) product = graph.node('Add', [product, multiply(graph, multiply(graph, value, down), up)]);
    const bias = weights.get(`${name}.bias`);
    return bias ? graph.node('Add', [product, vector(bias)]) : product;
  };
  // Row i of cos and sin belongs to new token i, so positions count from zero.
  const rotate = (value: string, headCount: number) => {
    const inputs = [reshape(value, [1, -1, headCount * headWidth]), graph.integers([0]), cos, sin];
    return graph.node('com.microsoft:RotaryEmbedding', inputs);
  };
  const extendCache = (index: number, added: string) => {
    const { past, present } = caches[index];
    const kept = graph.node('Gather', [graph.input(past, 'float32', [keyValueHeads, 'cached', headWidth]), keep], {
      axis: 1,
    });
    const byHead = transpose(reshape(added, [-1, keyValueHeads, headWidth]), [1, 0, 2]);
    graph.output(graph.node('Concat', [kept, byHead], { axis: 1 }, present));
    return present;
  };

  // The query heads that share a key head become extra rows, so that keys and values are never repeated.
  const groupMask = graph.node('Flatten', [graph.node('Tile', [mask, graph.integers([1, group, 1])])], { axis: 2 });
  const scoreOffsets =
    architecture.encoding === 'alibi'
      ? graph.node('Mul', [groupMask, graph.weights('float32', [heads, 1, 1], alibiSlopes(heads))])
      : groupMask;
  const attend = (value: string, layer: number) => {
    const name = `model.layers.${layer}.self_attn`;
    const scaled = graph.node('Mul', [rotate(linear(value, `${name}.q_proj`), heads), graph.scalar(headWidth ** -0.5)]);
    const byHead = transpose(reshape(scaled, [-1, keyValueHeads, group * headWidth]), [1, 0, 2]);
    const queries = reshape(byHead, [keyValueHeads, -1, headWidth]);
    const keys = extendCache(2 * layer, rotate(linear(value, `${name}.k_proj`), keyValueHeads));
    const values = extendCache(2 * layer + 1, linear(value, `${name}.v_proj`));
    const scores = graph.node('Add', [graph.node('MatMul', [queries, transpose(keys, [0, 2, 1])]), scoreOffsets]);
    const mixed = graph.node('MatMul', [graph.node('Softmax', [scores], { axis: -1 }), values]);
    const byToken = transpose(reshape(mixed, [keyValueHeads, -1, group * headWidth]), [1, 0, 2]);
    return linear(reshape(byToken, [-1, heads * headWidth]), `${name}.o_proj`);
  };
  const feedForward = (value: string, name: string) => {
    const gate = linear(value, `${name}.gate_proj`);
    const silu = graph.node('Mul', [gate, graph.node('Sigmoid', [gate])]);
    return linear(graph.node('Mul', [silu, linear(value, `${name}.up_proj`)]), `${name}.down_proj`);
  };

  let stream = embeddings;
  const readouts = [graph.node('Gather', [stream, reads])];
  for (let layer = 0; layer < architecture.layers; layer++) {
    const block = `model.layers.${layer}`;
    stream = graph.node('Add', [stream, attend(norm(stream, `${block}.input_layernorm`), layer)]);
    stream = graph.node('Add', [
      stream,
      feedForward(norm(stream, `${block}.post_attention_layernorm`), `${block}.mlp`),
    ]);
    readouts.push(graph.node('Gather', [stream, reads]));
  }
  graph.output(graph.node('Identity', [joinColumns(graph, readouts)], {}, 'activations'));
  graph.output(norm(readouts[architecture.layers], 'model.norm', 'final'));
  return graph.finish();
}

/** `final` [row, width] to `logits` [row, vocabulary]. */
export function headGraph(head: Matrix, maxWeightsInSlice = MAX_WEIGHTS_IN_SLICE): OnnxModel {
  const graph = new OnnxBuilder();
  const final = graph.input('final', 'float32', ['row', head.columns]);
  graph.output(graph.node('Identity', [multiply(graph, final, head, maxWeightsInSlice)], {}, 'logits'));
  return graph.finish();
}

/** `value` times the matrix's transpose, in slices of rows that any device can bind. */
function multiply(graph: OnnxBuilder, value: string, matrix: Matrix, maxWeights = MAX_WEIGHTS_IN_SLICE): string {
  const { columns, bits } = matrix;
  const sliceRows = Math.max(1, Math.floor(maxWeights / columns / BLOCK)) * BLOCK;
  const products: string[] = [];
  for (let first = 0; first < matrix.rows; first += sliceRows) {
    const rows = Math.min(sliceRows, matrix.rows - first);
    const slice = (values: Float32Array | Uint8Array) => {
      const perRow = values.length / matrix.rows;
      return values.subarray(first * perRow, (first + rows) * perRow);
    };
    if (bits === 32) {
      const floats = graph.weights('float32', [rows, columns], slice(floatsOf(matrix)));
      products.push(graph.node('Gemm', [value, floats], { transB: 1 }));
      continue;
    }
    const { codes, scales } = quantizedParts(matrix);
    const inputs = [
      value,
      graph.weights('uint8', [rows, columns / BLOCK, (BLOCK * bits) / 8], slice(codes)),
      graph.weights('float32', [rows, columns / BLOCK], slice(scales)),
    ];
    products.push(graph.node('com.microsoft:MatMulNBits', inputs, { K: columns, N: rows, bits, block_size: BLOCK }));
  }
  return joinColumns(graph, products);
}

/** Concatenates a few values at a time: each takes a binding, and the output takes one. */
function joinColumns(graph: OnnxBuilder, values: string[]): string {
  if (values.length === 1) return values[0];
  const joined: string[] = [];
  for (let first = 0; first < values.length; first += MAX_BINDINGS - 1) {
    const batch = values.slice(first, first + MAX_BINDINGS - 1);
    joined.push(batch.length === 1 ? batch[0] : graph.node('Concat', batch, { axis: 1 }));
  }
  return joinColumns(graph, joined);
}
