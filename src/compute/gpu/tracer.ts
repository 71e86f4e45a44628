import { integers } from '../../stats/series';
import { weight } from '../matrix';
import type { Operations, Program } from '../operations';
import { ModelGraph, type Graph } from './graphs';

/** Rows in a graph. The nodes of a product or a sum wait for its first use, which may fuse them with others. */
interface Traced {
  width: number;
  name?: string;
  product?: { value: Traced; matrix: string; bias?: string };
  terms?: Traced[];
  /** Its place in a wider value. */
  slice?: { of: string; start: number };
}

export interface Output {
  name: string;
  width: number;
}

export interface BodyGraph extends Graph {
  final: Output;
  kept: Map<string, Output[]>;
}

export const EMBEDDINGS = 'embeddings';

/** Each layer's keys and then its values. */
export function cacheNames(layers: number): { past: string; present: string }[] {
  return integers(0, 2 * layers - 1).map((index) => ({ past: `past${index}`, present: `present${index}` }));
}

/**
 * The operations as ONNX nodes.
 *
 * Inputs: the new tokens' embeddings; `mask`, added to their attention over the cache's slots; `cos` and `sin` by slot;
 * the number of `slots`, and the `lastSlot` that the new tokens take. Outputs: the kept sites, the final rows, and the
 * cache, which must be given the same buffers that it came in.
 */
class Tracer implements Operations<Traced> {
  readonly graph: ModelGraph;
  readonly kept = new Map<string, Traced[]>();
  private readonly attentionInputs: string[];
  private readonly outputs = new Set([EMBEDDINGS]);

  constructor(private readonly program: Program) {
    const { shapes, heads, headWidth, slopes } = program;
    const graph = (this.graph = new ModelGraph(shapes));
    const counts = ['lastSlot', 'slots'].map((name) => graph.input(name, 'int32', [1]));
    const waves = ['cos', 'sin'].map((name) => graph.input(name, 'float32', ['slots', headWidth / 2]));
    const mask = graph.input('mask', 'float32', [1, 1, 'new', 'slots']);
    const biases = slopes ? graph.node('Mul', [mask, graph.floats(slopes, [heads, 1, 1])]) : mask;
    this.attentionInputs = [...counts, ...waves, '', biases];
  }

  embed(): Traced {
    const { width } = this.program;
    return { width, name: this.graph.input(EMBEDDINGS, 'float32', ['new', width]) };
  }

  rmsNorm(value: Traced, scales: string): Traced {
    const { graph, program } = this;
    const [{ width, terms }, stretch] = [value, weight(program.shapes, scales).columns];
    const epsilon = { float: program.normEpsilon };
    if (terms && !value.name && stretch === width) {
      const inputs = [...terms.map((term) => this.nameOf(term)), graph.vector(scales)];
      const outputs = [graph.newName(), '', '', (value.name = graph.newName())];
      return {
        width,
        name: graph.node('com.microsoft:SkipSimplifiedLayerNormalization', inputs, { epsilon }, outputs),
      };
    }
    const rows = stretch === width ? this.nameOf(value) : this.reshape(this.nameOf(value), [-1, stretch]);
    const name = graph.node('SimplifiedLayerNormalization', [rows, graph.vector(scales)], { axis: -1, epsilon });
    return { width, name: stretch === width ? name : this.reshape(name, [-1, width]) };
  }

  linear(value: Traced, matrix: string, { bias, onto }: { bias?: string; onto?: Traced } = {}): Traced {
    const product = { width: weight(this.program.shapes, matrix).rows, product: { value, matrix, bias } };
    return onto ? { width: onto.width, terms: [product, onto] } : product;
  }

  /** The operator is causal, which the mask is too, and it rotates by slot, so `cos` and `sin` are given by slot. */
  attend(layer: number, ...parts: Traced[]): Traced {
    const { graph } = this;
    const { layers, heads, keyValueHeads, headWidth } = this.program;
    const halves = cacheNames(layers).slice(2 * layer, 2 * layer + 2);
    const past = halves.map((half) => graph.input(half.past, 'float32', [1, keyValueHeads, 'slots', headWidth]));
    const packed = this.packed(parts);
    const projected = packed
      ? [this.reshape(packed, [1, -1, (heads + 2 * keyValueHeads) * headWidth]), '', '']
      : parts.map((part) => this.reshape(this.nameOf(part), [1, -1, part.width]));
    const mixed = graph.node(
      'com.microsoft:GroupQueryAttention',
      [...projected, ...past, ...this.attentionInputs],
      { num_heads: heads, kv_num_heads: keyValueHeads, do_rotary: 1 },
      [graph.newName(), ...halves.map(({ present }) => graph.output(present))],
    );
    return { width: heads * headWidth, name: this.reshape(mixed, [-1, heads * headWidth]) };
  }

  swiglu(gates: Traced, values: Traced): Traced {
    const silu = this.graph.node('com.microsoft:QuickGelu', [this.nameOf(gates)], { alpha: { float: 1 } });
    return { width: values.width, name: this.graph.node('Mul', [silu, this.nameOf(values)]) };
  }

  keep(value: Traced, site: string): void {
    this.kept.set(site, [...(this.kept.get(site) ?? []), value]);
  }

  output(value: Traced): Output {
    const name = this.nameOf(value);
    if (!this.outputs.has(name)) this.outputs.add(this.graph.output(name));
    return { name, width: value.width };
  }

  private nameOf(value: Traced): string {
    const { graph } = this;
    const { product, terms = [], slice, width } = value;
    if (value.name) return value.name;
    if (slice) {
      const bounds = [slice.start, slice.start + width, 1].map((bound) => graph.integers([bound]));
      return (value.name = graph.node('Slice', [slice.of, ...bounds]));
    }
    if (product) return (value.name = this.multiply([product]));
    return (value.name = graph.node(
      'Add',
      terms.map((term) => this.nameOf(term)),
    ));
  }

  /** Products of one value, as a single wider one, if they are all plain and held alike. */
  private packed(parts: Traced[]): string | undefined {
    const products = parts.flatMap(({ product, name }) => (product && !name ? [product] : []));
    const bits = new Set(products.map(({ matrix }) => weight(this.program.shapes, matrix).bits));
    if (products.length < parts.length || bits.size > 1) return undefined;
    const name = this.multiply(products);
    parts.reduce((start, part) => (part.slice = { of: name, start }).start + part.width, 0);
    return name;
  }

  private multiply(products: NonNullable<Traced['product']>[]): string {
    const [matrices, biases] = [products.map(({ matrix }) => matrix), products.flatMap(({ bias }) => bias ?? [])];
    const bias = biases.length > 0 ? this.graph.vector(...biases) : undefined;
    return this.graph.multiply(this.nameOf(products[0].value), matrices, bias);
  }

  private reshape(name: string, shape: number[]): string {
    return this.graph.node('Reshape', [name, this.graph.integers(shape)]);
  }
}

/** One packed step, up to the final norm. Whichever sites it keeps, it reads the same weights. */
export function traceBody(program: Program, sites: readonly string[]): BodyGraph {
  const tracer = new Tracer(program);
  const final = tracer.output(program.run(tracer, sites));
  const kept = [...tracer.kept].map(([site, values]) => [site, values.map((value) => tracer.output(value))] as const);
  return { ...tracer.graph.build(), final, kept: new Map(kept) };
}
