import type { InferenceSession, Tensor } from 'onnxruntime-web';
import { integers } from '../../stats/series';
import { readRow, type Matrix } from '../model/matrix';
import { MASKED } from '../model/positions';
import { EMBEDDING, FINAL_NORM, HEAD, POSITION_EMBEDDING, weight, type Layout, type Weights } from '../model/weights';
import {
  cacheTokensIn,
  Network,
  type BatchLimits,
  type Prediction,
  type Question,
  type Ranking,
  type Step,
} from '../network';
import { Device, openSession, type Runtime } from './device';
import { GpuWeights } from './gpu-weights';
import { bodyGraph, cacheNames, compactionGraph, halfwayName, headGraph, streamName, type Graph } from './graphs';
import { summariser, type Summarise } from './summary';

type Sessions = Record<'body' | 'head' | 'compaction', InferenceSession>;

/** The fused attention operator rotates heads in blocks of this many dimensions. */
const HEAD_BLOCK = 16;
/** A step holds the cache twice. */
const CACHE_BYTES = 250e6;
/** Finished items' slots are masked until the cache is this many times what is in use. */
const SLACK = 1.25;

/** The transformer as ONNX graphs on WebGPU. Weights, cache, activations and logits all stay on the device. */
export class GpuNetwork extends Network {
  readonly limits: BatchLimits;
  private readonly weights: Record<'body' | 'head', GpuWeights>;
  /** The tensors that are read by row also stay in the tab. */
  private readonly tables: Weights = new Map();
  private readonly summarise: Summarise;
  private summariseRanks: Summarise | undefined;
  private cache: Tensor[];
  /** Where each of the step's slots is in the cache. */
  private places: number[] = [];
  private last: { reads: number[]; embeddings: Float32Array[]; outputs: Record<string, Tensor> } | undefined;

  private constructor(
    layout: Layout,
    private readonly device: Device,
    private readonly sessions: Sessions,
    graphs: Record<'body' | 'head', Graph>,
  ) {
    super(layout);
    const { keyValueHeads, headWidth, vocabulary } = this.architecture;
    // Every new token attends over the whole cache, so it stays small.
    const cacheTokens = cacheTokensIn(CACHE_BYTES, this.architecture, [2048, 4096]);
    this.limits = { stepTokens: 256, cacheTokens, items: 64, draftTokens: 96 };
    const [body, head] = [graphs.body, graphs.head].map(
      ({ weights }) => new GpuWeights(device, layout.shapes, weights),
    );
    this.weights = { body, head };
    this.summarise = summariser(device, vocabulary);
    // The cache opens with one slot that nobody sees, since GPU kernels mishandle empty tensors.
    const blank = () => this.floats(new Float32Array(keyValueHeads * headWidth), [1, keyValueHeads, 1, headWidth]);
    this.cache = cacheNames(this.architecture).map(blank);
  }

  static async create(ort: Runtime, layout: Layout, maxBindingBytes?: number): Promise<GpuNetwork> {
    const { headWidth } = layout.architecture;
    if (headWidth % HEAD_BLOCK !== 0) {
      throw new Error(`Its heads are ${headWidth} wide, and WebGPU needs a multiple of ${HEAD_BLOCK}. Choose WASM.`);
    }
    const graphs = { body: bodyGraph(layout, maxBindingBytes), head: headGraph(layout, maxBindingBytes) };
    const sessions = {
      body: await openSession(ort, graphs.body),
      head: await openSession(ort, graphs.head),
      compaction: await openSession(ort, compactionGraph(layout.architecture)),
    };
    const network = new GpuNetwork(layout, await Device.of(ort), sessions, graphs);
    // A device that cannot hold the weights says so now, before they are fetched.
    await network.device.settle();
    return network;
  }

  async put(name: string, matrix: Matrix): Promise<void> {
    if ([EMBEDDING, FINAL_NORM, HEAD, POSITION_EMBEDDING].includes(name)) this.tables.set(name, matrix);
    for (const weights of Object.values(this.weights)) await weights.put(name, matrix);
  }

  /** Where the device has no flash attention, the scores are heads × new tokens × cache, and must fit one binding. */
  mostTokens(cached: number): number {
    return Math.floor(this.bindingFloats / (this.architecture.heads * (SLACK * cached + 1)));
  }

  async step(step: Step): Promise<void> {
    const { tokens, positions, keep, reads } = step;
    this.dropOutputs();
    const first = await this.keepSlots(keep);
    const slots = first + tokens.length;
    this.places.push(...integers(first, slots - 1));
    const embeddings = tokens.map((token, row) => this.embed(token, positions[row]));
    const waves = (wave: (angle: number) => number) =>
      this.stacked(
        positions.map((position) => this.waves(wave, position)),
        first,
      );
    const outputs = await this.run('body', {
      ...this.weights.body.feeds,
      embeddings: this.stacked(embeddings),
      cos: waves(Math.cos),
      sin: waves(Math.sin),
      mask: this.mask(step, slots),
      lastSlot: this.indices([slots - 1]),
      slots: this.indices([slots]),
    });
    this.last = { reads, embeddings, outputs };
    if (reads.length === 0) await this.device.settle();
  }

  override assertWell(): Promise<void> {
    // The queue may answer before the loss is announced.
    return this.device.settle().catch(() => this.device.assertWell());
  }

  async release(): Promise<void> {
    this.dropOutputs();
    for (const tensor of this.cache) tensor.dispose();
    for (const weights of Object.values(this.weights)) weights.release();
    for (const session of Object.values(this.sessions)) await session.release();
  }

  protected readPredictions(questions: Question[]): Promise<Prediction[]> {
    const { reads, outputs } = this.lastStep();
    const asked = questions.map(({ read, token }) => ({ row: reads[read], token }));
    return this.overVocabulary(outputs.final, asked, async (logits, tokens) =>
      (await this.summarise(logits, tokens)).map(([token, logProbability]) => ({ token, logProbability })),
    );
  }

  protected rank(finals: Float32Array[], token: number): Promise<Ranking[]> {
    const summariseRanks = (this.summariseRanks ??= summariser(this.device, this.architecture.vocabulary, true));
    const asked = finals.map((_, row) => ({ row, token }));
    return this.overVocabulary(this.stacked(finals), asked, async (logits, tokens) => {
      const likeliest = await this.summarise(
        logits,
        tokens.map(() => undefined),
      );
      const ranked = await summariseRanks(logits, tokens);
      return ranked.map(([rank, logProbability], row) => ({ rank, logProbability, best: likeliest[row][0] }));
    });
  }

  protected async readActivations(reads: number[]): Promise<Float32Array[]> {
    const { layers, width } = this.architecture;
    const last = this.lastStep();
    return (await this.readRows(integers(1, layers).map(streamName), reads)).map((blocks, index) => {
      const activations = new Float32Array((layers + 1) * width);
      activations.set(last.embeddings[last.reads[reads[index]]]);
      activations.set(blocks, width);
      return activations;
    });
  }

  protected readHalfways(reads: number[]): Promise<Float32Array[]> {
    return this.readRows(integers(1, this.architecture.layers).map(halfwayName), reads);
  }

  protected readFinals(reads: number[]): Promise<Float32Array[]> {
    return this.readRows(['final'], reads);
  }

  protected row(name: string, row: number): Float32Array {
    return readRow(weight(this.tables, name), row);
  }

  private get bindingFloats(): number {
    return this.device.gpu.limits.maxStorageBufferBindingSize / 4;
  }

  private lastStep() {
    if (!this.last) throw new Error('No step has run.');
    return this.last;
  }

  /** What `use` makes of the logits of those rows of `final`, as many at a time as fit a binding. */
  private async overVocabulary<T>(
    final: Tensor,
    asked: { row: number; token?: number }[],
    use: (logits: GPUBuffer, tokens: (number | undefined)[]) => Promise<T[]>,
  ): Promise<T[]> {
    const fitting = Math.floor(this.bindingFloats / this.architecture.vocabulary);
    const made: T[] = [];
    while (made.length < asked.length) {
      const part = asked.slice(made.length, made.length + fitting);
      const rows = this.indices(part.map(({ row }) => row));
      const { logits } = await this.sessions.head.run({ ...this.weights.head.feeds, final, rows });
      const tokens = part.map(({ token }) => token);
      made.push(...(await use(logits.gpuBuffer, tokens).finally(() => logits.dispose())));
    }
    return made;
  }

  /** For each read, its rows of the named outputs, end to end. */
  private async readRows(names: string[], reads: number[]): Promise<Float32Array[]> {
    const { width } = this.architecture;
    const last = this.lastStep();
    const stretches = reads.flatMap((read) =>
      names.map((name) => ({ buffer: last.outputs[name].gpuBuffer, index: last.reads[read] * width })),
    );
    const values = await this.device.read(stretches, width);
    return reads.map((_, index) => values.subarray(index * names.length * width, (index + 1) * names.length * width));
  }

  /** Returns the cache's length. */
  private async keepSlots(keep: number[]): Promise<number> {
    this.places = keep.map((slot) => this.places[slot]);
    if (this.cache[0].dims[2] > SLACK * keep.length + 1) {
      await this.run('compaction', { keep: this.indices([0, ...this.places]) });
      this.places = integers(1, keep.length);
    }
    return this.cache[0].dims[2];
  }

  /** Runs a graph that takes the cache and gives the next one, and returns its other outputs. */
  private async run(session: keyof Sessions, feeds: Record<string, Tensor>): Promise<Record<string, Tensor>> {
    const names = cacheNames(this.architecture);
    names.forEach(({ past }, index) => (feeds[past] = this.cache[index]));
    const outputs = await this.sessions[session].run(feeds);
    for (const tensor of this.cache) tensor.dispose();
    this.cache = names.map(({ present }) => outputs[present]);
    return Object.fromEntries(Object.entries(outputs).filter(([, tensor]) => !this.cache.includes(tensor)));
  }

  private dropOutputs(): void {
    for (const tensor of Object.values(this.last?.outputs ?? {})) tensor.dispose();
    this.last = undefined;
  }

  /** For ALiBi the mask holds minus the distance, which the graph scales for each head. */
  private mask(step: Step, slots: number): Tensor {
    const { visible, positions } = step;
    const [places, slotPositions] = [this.places, this.advancePositions(step)];
    const mask = new Float32Array(visible.length * slots).fill(MASKED);
    const perPosition = Number(this.architecture.encoding === 'alibi');
    visible.forEach((seen, row) => {
      for (const slot of seen) mask[row * slots + places[slot]] = perPosition * (slotPositions[slot] - positions[row]);
    });
    return this.floats(mask, [1, 1, visible.length, slots]);
  }

  private stacked(rows: ArrayLike<number>[], blankRows = 0): Tensor {
    const columns = rows[0].length;
    const values = new Float32Array((blankRows + rows.length) * columns);
    rows.forEach((row, index) => values.set(row, (blankRows + index) * columns));
    return this.floats(values, [blankRows + rows.length, columns]);
  }

  private floats(values: Float32Array, shape: number[]): Tensor {
    return new this.device.ort.Tensor('float32', values, shape);
  }

  private indices(values: number[]): Tensor {
    return new this.device.ort.Tensor('int32', Int32Array.from(values), [values.length]);
  }
}
