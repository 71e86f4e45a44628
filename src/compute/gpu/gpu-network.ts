import { integers } from '../../stats/series';
import { readRow, type Matrix } from '../matrix';
import {
  EMBEDDING,
  FINAL_NORM,
  HEAD,
  POSITION_EMBEDDING,
  weight,
  type Layout,
  type Weights,
} from '../../model/weights';
import { batchLimits, Network, type Prediction, type Question, type Ranking, type Step } from '../../model/network';
import { Device, type Runtime } from './gpu';
import { GpuBody, paddedRows } from './gpu-body';
import { GpuCache } from './gpu-cache';
import { GpuHead, rankingsOf } from './gpu-head';
import { GpuWeights } from './gpu-weights';
import { bodyGraph, halfwayName, headGraph, streamName, type Graph } from './graphs';
import { Readback } from './readback';

/** Smaller than a model's own, so that the device check reaches slicing and the cache's growth. */
export interface GpuSizes {
  headBindingBytes?: number;
  cacheTokens?: number;
}

/** The transformer as ONNX graphs on WebGPU. Weights, cache, activations and logits all stay on the device. */
export class GpuNetwork extends Network {
  readonly limits = batchLimits('webgpu', this.architecture);
  override readonly isRemote = true;
  private readonly weights: Record<'body' | 'head', GpuWeights>;
  /** The tensors that are read by row also stay in the tab. */
  private readonly tables: Weights = new Map();
  private readonly cache: GpuCache;
  private readonly body: GpuBody;
  private readonly head: GpuHead;
  private readonly readback: Readback;
  /** The runtime does one run at a time. */
  private lastRun: Promise<unknown> = Promise.resolve();
  private last: { reads: number[]; embeddings: Float32Array[] } = { reads: [], embeddings: [] };

  private constructor(
    layout: Layout,
    private readonly device: Device,
    graphs: Record<'body' | 'head', Graph>,
    { cacheTokens }: GpuSizes,
  ) {
    super(layout);
    const { architecture, shapes } = layout;
    const weightsOf = ({ weights }: Graph) => new GpuWeights(device, shapes, weights);
    this.weights = { body: weightsOf(graphs.body), head: weightsOf(graphs.head) };
    this.cache = new GpuCache(device, architecture, cacheTokens ?? this.limits.cacheTokens);
    this.body = new GpuBody(device, architecture, this.weights.body.feeds, this.cache);
    this.head = new GpuHead(device, architecture, this.weights.head.feeds);
    this.readback = new Readback(device);
  }

  /** A device that cannot hold the weights and the cache says so here, before any is fetched. */
  static async create(ort: Runtime, layout: Layout, sizes: GpuSizes = {}): Promise<GpuNetwork> {
    const graphs = { body: bodyGraph(layout), head: headGraph(layout, sizes.headBindingBytes) };
    const device = await Device.open(ort, graphs);
    try {
      return await device.reserve(() => new GpuNetwork(layout, device, graphs, sizes));
    } catch (error) {
      await device.release();
      throw error;
    }
  }

  async put(name: string, matrix: Matrix): Promise<void> {
    if ([EMBEDDING, FINAL_NORM, HEAD, POSITION_EMBEDDING].includes(name)) this.tables.set(name, matrix);
    for (const weights of Object.values(this.weights)) await weights.put(name, matrix);
  }

  async step(step: Step): Promise<void> {
    const { tokens, positions, keep, visible, reads } = step;
    const first = this.cache.advance(keep, tokens.length, paddedRows(tokens.length));
    const [{ places }, slotPositions] = [this.cache, this.advancePositions(step)];
    const embeddings = tokens.map((token, row) => this.embed(token, positions[row]));
    const [cos, sin] = [Math.cos, Math.sin].map((wave) => positions.map((position) => this.waves(wave, position)));
    // For ALiBi the mask holds minus the distance, which the graph scales for each head.
    const perPosition = Number(this.architecture.encoding === 'alibi');
    const unmask = (row: number, biases: Float32Array) => {
      for (const slot of visible[row]) biases[places[slot]] = perPosition * (slotPositions[slot] - positions[row]);
    };
    await this.inTurn(() => this.body.run({ first, embeddings, cos, sin, unmask }));
    this.readback.noteWork();
    this.last = { reads, embeddings };
  }

  override settle(): Promise<void> {
    return this.readback.flush();
  }

  override assertWell(): Promise<void> {
    // The queue may answer before the loss is announced.
    return this.device.settle().catch(() => this.device.assertWell());
  }

  release(): Promise<void> {
    return this.inTurn(() => this.device.release());
  }

  protected async readPredictions(questions: Question[]): Promise<Prediction[]> {
    const asked = questions.map(({ read, token }) => ({ row: this.last.reads[read], token }));
    const rankings = await this.overVocabulary(this.body.outputs.final, asked);
    return rankings.map(({ best, logProbability }, row) => ({ token: asked[row].token ?? best, logProbability }));
  }

  protected rank(finals: Float32Array[], token: number): Promise<Ranking[]> {
    const { device } = this;
    const buffer = device.buffer(finals.length * finals[0].byteLength);
    finals.forEach((final, row) => device.gpu.queue.writeBuffer(buffer, row * final.byteLength, final));
    const asked = finals.map((_, row) => ({ row, token }));
    return this.overVocabulary(buffer, asked).finally(() => device.free(buffer));
  }

  protected async readActivations(reads: number[], canWait: boolean): Promise<Float32Array[]> {
    const { layers, width } = this.architecture;
    const { last } = this;
    return (await this.readRows(integers(1, layers).map(streamName), reads, canWait)).map((blocks, index) => {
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

  private inTurn<T>(run: () => Promise<T>): Promise<T> {
    const turn = this.lastRun.then(run);
    this.lastRun = turn.catch(() => undefined);
    return turn;
  }

  private async overVocabulary(...given: Parameters<GpuHead['rank']>): Promise<Ranking[]> {
    return rankingsOf(await this.readback.read(this.inTurn(() => this.head.rank(...given))));
  }

  /** For each read, its rows of the named outputs, end to end. */
  private async readRows(names: string[], reads: number[], canWait = false): Promise<Float32Array[]> {
    const { width } = this.architecture;
    const stretches = reads.flatMap((read) =>
      names.map((name) => ({ buffer: this.body.outputs[name], index: this.last.reads[read] * width })),
    );
    const values = await this.readback.read(this.readback.snapshot(stretches, width), canWait);
    return reads.map((_, index) => values.subarray(index * names.length * width, (index + 1) * names.length * width));
  }
}
