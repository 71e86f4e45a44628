import { QUERY_LANES } from '../simd/assembly/layout';
import { Heap } from '../simd/heap';
import { inputTiler, rowOf, rowSpace, type Rows, type TiledInputs } from '../simd/tiled';
import { integers, sum } from '../../stats/series';
import type { Matrix } from '../matrix';
import { alibiSlopes, rotates } from '../../model/positions';
import { headName, isVector, layoutBytes, type Layout } from '../../model/weights';
import {
  batchLimits,
  Network,
  type Attention,
  type Prediction,
  type Question,
  type Ranking,
  type Step,
} from '../../model/network';
import { attentionShares } from '../../model/attention-shares';
import { PagedCache } from './paged-cache';
import { WasmWeights } from './wasm-weights';

/** For a step's values, and for a cache that one long prompt takes past its limit. */
const WORKING_BYTES = 1.2e9;
const LOGIT_ROWS = 48;

/** Addresses of a step's lists, which every layer reads. */
interface StepLists {
  count: number;
  /** Where each new token's queries go, and its keys and values. */
  queryTargets: number;
  cacheTargets: number;
  queries: number;
  angles: number;
  visible: number;
  starts: number;
  /** Each slot's address, and its token's position. */
  slots: number[];
  slotPositions: number[];
}

interface Distribution {
  logits: Float32Array;
  best: number;
  /** Of the exponentials of the logits. */
  logTotal: number;
}

/** The transformer on this project's SIMD kernels. All arithmetic is float32, whatever the weights' bits. */
export class WasmNetwork extends Network {
  readonly limits = batchLimits('wasm', this.architecture);
  private readonly heap: Heap;
  private readonly weights: WasmWeights;
  private readonly cache: PagedCache;
  private readonly tile: (inputs: Rows) => TiledInputs;
  private readonly slopes: number;
  private readonly spaces;
  private readonly regions;
  /** A captured row is the stream at each layer, and then halfway through each block. */
  private last: { step: Step; lists: StepLists; finals: Rows; captured: Rows; queries: Rows } | undefined;

  constructor(layout: Layout, threads = 1) {
    super(layout);
    const { width, mlpWidth, heads, keyValueHeads, headWidth, layers, vocabulary, encoding } = this.architecture;
    const heap = (this.heap = new Heap(layoutBytes(layout) + WORKING_BYTES, threads));
    this.weights = new WasmWeights(heap);
    this.cache = new PagedCache(heap, this.architecture);
    this.tile = inputTiler(heap);
    this.slopes = encoding === 'alibi' ? this.weights.placeVector(alibiSlopes(heads)) : 0;
    this.spaces = {
      stream: rowSpace(heap, width),
      normalised: rowSpace(heap, width),
      heads: rowSpace(heap, heads * headWidth),
      keyHeads: rowSpace(heap, keyValueHeads * headWidth),
      gates: rowSpace(heap, mlpWidth),
      hidden: rowSpace(heap, mlpWidth),
      captured: rowSpace(heap, (2 * layers + 1) * width),
      queries: rowSpace(heap, layers * heads * this.cache.headStride),
      asked: rowSpace(heap, width),
      logits: rowSpace(heap, vocabulary),
    };
    this.regions = { lists: heap.region(), queries: heap.region(), angles: heap.region(), pairs: heap.region() };
  }

  put(name: string, matrix: Matrix): void {
    this.weights.put(name, matrix);
  }

  step(step: Step, captures = true): void {
    const { heap, spaces } = this;
    const { layers, width, heads } = this.architecture;
    const lists = this.writeLists(step);
    const stream = spaces.stream(lists.count);
    step.tokens.forEach((token, row) => rowOf(heap, stream, row).set(this.embed(token, step.positions[row])));
    const captured = spaces.captured(captures ? step.reads.length : 0);
    const capture = (place: number) => {
      for (let read = 0; read < captured.count; read++) {
        rowOf(heap, captured, read).set(rowOf(heap, stream, step.reads[read]), place * width);
      }
    };
    const queries = spaces.queries(captured.count);
    const captureQueries = (layer: number, size = heads * this.cache.headStride) => {
      for (let read = 0; read < queries.count; read++) {
        rowOf(heap, queries, read).set(heap.floats(lists.queries + 4 * size * step.reads[read], size), layer * size);
      }
    };
    capture(0);
    for (let layer = 1; layer <= layers; layer++) {
      this.addAttention(stream, layer - 1, lists);
      captureQueries(layer - 1);
      capture(layers + layer);
      this.addFeedForward(stream, layer - 1);
      capture(layer);
    }
    this.last = { step, lists, finals: this.normalise(stream, 'model.norm'), captured, queries };
  }

  override attention(read: number): Attention {
    const { step, lists, queries } = this.lastStep();
    const row = step.reads[read];
    const seen = step.visible[row].map((slot) => ({ address: lists.slots[slot], position: lists.slotPositions[slot] }));
    const token = { position: step.positions[row], queries: rowOf(this.heap, queries, read), seen };
    return attentionShares(token, this.heap, this.cache, this.architecture);
  }

  release(): void {
    this.heap.release();
  }

  /** Logits over the whole vocabulary. They are good until the next call. */
  allLogits(reads: number[]): Float32Array[] {
    const logits = this.project(this.readFinals(reads));
    return reads.map((_, row) => rowOf(this.heap, logits, row));
  }

  protected readPredictions(questions: Question[]): Prediction[] {
    return this.overVocabulary(
      this.readFinals(questions.map(({ read }) => read)),
      ({ logits, best, logTotal }, row) => {
        const { token = best } = questions[row];
        return { token, logProbability: logits[token] - logTotal };
      },
    );
  }

  protected rank(finals: Float32Array[], token: number): Ranking[] {
    return this.overVocabulary(finals, ({ logits, best, logTotal }) => {
      let rank = 1;
      for (let other = 0; other < logits.length; other++) if (logits[other] > logits[token]) rank++;
      return { rank, logProbability: logits[token] - logTotal, best };
    });
  }

  protected readActivations(reads: number[]): Float32Array[] {
    const { layers, width } = this.architecture;
    return reads.map((read) => rowOf(this.heap, this.lastStep().captured, read).slice(0, (layers + 1) * width));
  }

  protected readHalfways(reads: number[]): Float32Array[] {
    const { layers, width } = this.architecture;
    return reads.map((read) => rowOf(this.heap, this.lastStep().captured, read).slice((layers + 1) * width));
  }

  protected readFinals(reads: number[]): Float32Array[] {
    const last = this.lastStep();
    return reads.map((read) => rowOf(this.heap, last.finals, last.step.reads[read]));
  }

  protected row(name: string, row: number): Float32Array {
    return isVector(name)
      ? this.heap.floats(this.weights.vector(name), this.architecture.width)
      : this.weights.row(name, row);
  }

  private lastStep() {
    if (!this.last) throw new Error('No step has run.');
    return this.last;
  }

  private project(finals: Float32Array[]): Rows {
    const asked = this.spaces.asked(finals.length);
    finals.forEach((final, row) => rowOf(this.heap, asked, row).set(final));
    const head = this.weights.matrix(headName(this.architecture));
    return head.multiply(this.tile(asked), this.spaces.logits(finals.length));
  }

  /** What `use` makes of each row's distribution, which is good only until it returns. */
  private overVocabulary<T>(finals: Float32Array[], use: (distribution: Distribution, row: number) => T): T[] {
    const made: T[] = [];
    while (made.length < finals.length) {
      const rows = this.project(finals.slice(made.length, made.length + LOGIT_ROWS));
      const address = this.regions.pairs(2 * rows.count);
      this.heap.run('summarise', rows.count, address, rows.address, rows.stride, rows.columns);
      for (let row = 0; row < rows.count; row++) {
        const [best, total] = this.heap.floats(address + 8 * row, 2);
        const logits = rowOf(this.heap, rows, row);
        made.push(use({ logits, best, logTotal: logits[best] + Math.log(total) }, made.length));
      }
    }
    return made;
  }

  private writeLists(step: Step): StepLists {
    const { tokens, positions, keep, visible } = step;
    const { heap, cache, regions } = this;
    const { heads, headWidth, encoding } = this.architecture;
    const count = tokens.length;
    const slots = cache.advance(keep, count);
    const queries = regions.queries(count * heads * cache.headStride);
    const angles = rotates(encoding) ? regions.angles(count * headWidth) : 0;
    for (const [row, position] of angles ? positions.entries() : []) {
      const waves = [...this.waves(Math.cos, position), ...this.waves(Math.sin, position)];
      heap.floats(angles + 4 * row * headWidth, headWidth).set(waves);
    }

    const lengths = visible.map(({ length }) => length);
    const size = 3 * count + 1 + (this.slopes ? 2 : 1) * sum(lengths);
    const address = regions.lists(size);
    const words = heap.words(address, size);
    words.set(tokens.map((_, row) => queries + 4 * row * heads * cache.headStride));
    words.set(slots.slice(keep.length), count);
    const first = 3 * count + 1;
    let written = (words[2 * count] = 0);
    for (const row of integers(0, count - 1)) {
      for (const slot of visible[row]) words[first + written++] = slots[slot];
      words[2 * count + row + 1] = written;
    }
    const slotPositions = this.advancePositions(step);
    if (this.slopes) {
      const distances = visible.flatMap((seen, row) => seen.map((slot) => positions[row] - slotPositions[slot]));
      heap.floats(address + 4 * (first + written), written).set(distances);
    }
    heap.reserveScratch(QUERY_LANES * (2 * cache.headStride + Math.max(...lengths) + 1));
    const [queryTargets, cacheTargets, starts, seen] = [0, count, 2 * count, first].map((word) => address + 4 * word);
    return { count, queryTargets, cacheTargets, queries, angles, visible: seen, starts, slots, slotPositions };
  }

  private normalise({ address, count, columns, stride }: Rows, name: string): Rows {
    const outputs = this.spaces.normalised(count);
    const scales = this.weights.vector(`${name}.weight`);
    this.heap.run('normalise', count, outputs.address, address, stride, columns, scales, this.architecture.normEpsilon);
    return outputs;
  }

  private addAttention(stream: Rows, layer: number, lists: StepLists): void {
    const { heap, weights, cache, spaces } = this;
    const { heads, keyValueHeads, headWidth, normEpsilon } = this.architecture;
    const { count } = lists;
    const name = `model.layers.${layer}.self_attn`;
    const inputs = this.tile(this.normalise(stream, `model.layers.${layer}.input_layernorm`));
    const project = (
      part: 'q' | 'k' | 'v',
      space: Rows,
      ...destination: [list: number, offset: number, gap: number]
    ) => {
      const { address, stride, columns } = weights.linear(`${name}.${part}_proj`, inputs, space);
      const source = [address, stride, columns / headWidth, headWidth, cache.headStride];
      const norm = weights.vector(`${name}.${part}_norm.weight`);
      heap.run('placeHeads', count, ...destination, ...source, norm, normEpsilon, part === 'v' ? 0 : lists.angles);
    };
    const offset = cache.layerOffset(layer);
    project('q', spaces.heads(count), lists.queryTargets, 0, cache.headStride);
    project('k', spaces.keyHeads(count), lists.cacheTargets, offset, cache.headGap);
    project('v', spaces.keyHeads(count), lists.cacheTargets, offset + cache.valueGap, cache.headGap);

    const mixed = spaces.heads(count);
    const operands = [mixed.address, mixed.stride, lists.queries, lists.visible, lists.starts, count, offset];
    heap.run(
      'attend',
      count * keyValueHeads,
      ...operands,
      heads,
      keyValueHeads,
      headWidth,
      cache.headStride,
      this.slopes,
    );
    weights.linear(`${name}.o_proj`, this.tile(mixed), stream, true);
  }

  private addFeedForward(stream: Rows, layer: number): void {
    const { weights, spaces } = this;
    const block = `model.layers.${layer}`;
    const inputs = this.tile(this.normalise(stream, `${block}.post_attention_layernorm`));
    const gates = weights.linear(`${block}.mlp.gate_proj`, inputs, spaces.gates(stream.count));
    const hidden = weights.linear(`${block}.mlp.up_proj`, inputs, spaces.hidden(stream.count));
    this.heap.run('gate', stream.count, hidden.address, gates.address, hidden.stride);
    weights.linear(`${block}.mlp.down_proj`, this.tile(hidden), stream, true);
  }
}
