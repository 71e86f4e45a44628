import type * as Ort from 'onnxruntime-web';
import { messageOf } from '../../text/errors';
import type { Architecture } from '../model/architecture';
import { readRow, type Matrix } from '../model/matrix';
import { MASKED } from '../model/positions';
import { EMBEDDING, headName, POSITION_EMBEDDING, weight, type Weights } from '../model/weights';
import type { OnnxModel } from './onnx';
import { bodyGraph, cacheNames, headGraph, MAX_BINDING_BYTES } from './transformer';

export interface Runtime {
  ort: Pick<typeof Ort, 'InferenceSession' | 'Tensor'>;
  provider: 'webgpu' | 'wasm' | 'cpu';
  /** A failing GPU returns zeros and does not throw, so its errors are collected from the newest session's device. */
  watchDevice?: () => Promise<DeviceWatch>;
}

export interface DeviceWatch {
  /** The device's first error. */
  fault?: string;
}

/** New tokens from any number of items, as one flat list. */
export interface Step {
  tokens: number[];
  positions: number[];
  /** The cache slots to carry over. They are renumbered from zero, and the new tokens follow them. */
  keep: number[];
  /** For each new token, the slots that it attends to, by their new numbers. */
  visible: number[][];
  /** The new tokens to report. */
  reads: number[];
}

export interface Readout {
  /** The residual stream at the embedding and after each block, before the final norm: (layers + 1) × width. */
  activations: Float32Array;
  /** After the final norm: what the output head reads. */
  final: Float32Array;
}

/** A transformer on a runtime, with its key-value cache. */
export class Network {
  private cache: Ort.Tensor[];
  private headSession: Promise<Ort.InferenceSession> | undefined;

  private constructor(
    readonly architecture: Architecture,
    private readonly runtime: Runtime,
    private readonly body: Ort.InferenceSession,
    private readonly device: DeviceWatch | undefined,
    private readonly embedding: Matrix,
    private readonly head: Matrix,
    private readonly positionEmbedding: Matrix | undefined,
  ) {
    // The cache opens with one slot that nobody sees, since GPU kernels mishandle empty tensors.
    const { keyValueHeads, headWidth } = architecture;
    const blank = () => this.floats(new Float32Array(keyValueHeads * headWidth), [keyValueHeads, 1, headWidth]);
    this.cache = cacheNames(architecture).map(blank);
  }

  static async create(architecture: Architecture, weights: Weights, runtime: Runtime): Promise<Network> {
    const onDevice = runtime.provider === 'webgpu' ? cacheNames(architecture).map(({ present }) => present) : [];
    const body = await openSession(runtime, bodyGraph(architecture, weights), onDevice);
    return new Network(
      architecture,
      runtime,
      body,
      await runtime.watchDevice?.(),
      weight(weights, EMBEDDING),
      weight(weights, headName(architecture)),
      weights.get(POSITION_EMBEDDING),
    );
  }

  async step(step: Step): Promise<Readout[]> {
    const names = cacheNames(this.architecture);
    const feeds = this.feeds(step);
    names.forEach(({ past }, index) => (feeds[past] = this.cache[index]));
    const outputs = await this.body.run(feeds);
    for (const tensor of this.cache) tensor.dispose();
    this.cache = names.map(({ present }) => outputs[present]);

    const activations = this.checkedRows(outputs.activations);
    const finals = this.checkedRows(outputs.final);
    return step.reads.map((_, row) => ({ activations: activations[row], final: finals[row] }));
  }

  /** Logits over the whole vocabulary. Constrained answers never need them, so the head is built on first use. */
  async logits(finals: Float32Array[]): Promise<Float32Array[]> {
    if (finals.length === 0) return [];
    this.headSession ??= openSession(this.runtime, headGraph(this.head), []);
    const fitting = Math.floor(MAX_BINDING_BYTES / (4 * this.head.rows));
    const outputs = await (await this.headSession).run({ final: this.stacked(finals.slice(0, fitting)) });
    return [...this.checkedRows(outputs.logits), ...(await this.logits(finals.slice(fitting)))];
  }

  /** Logits of a few tokens. */
  logitsOf(final: Float32Array, tokens: number[]): number[] {
    const logits = tokens.map((token) =>
      readRow(this.head, token).reduce((dot, value, i) => dot + value * final[i], 0),
    );
    assertFinite(logits);
    return logits;
  }

  async release(): Promise<void> {
    for (const tensor of this.cache) tensor.dispose();
    await this.body.release();
    await (await this.headSession)?.release();
  }

  private feeds({ tokens, positions, keep, visible, reads }: Step): Record<string, Ort.Tensor> {
    const slots = 1 + keep.length + tokens.length;
    const mask = new Float32Array(tokens.length * slots).fill(MASKED);
    const { encoding, ropeFrequencies, positionIds } = this.architecture;
    // For ALiBi the mask holds minus the distance, which the graph scales for each head.
    const perPosition = Number(encoding === 'alibi');
    visible.forEach((seen, row) => {
      for (let i = 0; i < seen.length; i++) mask[row * slots + 1 + seen[i]] = perPosition * (i + 1 - seen.length);
    });
    const turns = positionIds ? positions.map((position) => positionIds[position]) : positions;
    const angles = (wave: (angle: number) => number) =>
      this.stacked(turns.map((turn) => Float32Array.from(ropeFrequencies, (rate) => wave(rate * turn))));
    const indices = (values: number[]) =>
      new this.runtime.ort.Tensor('int32', Int32Array.from(values), [values.length]);
    return {
      embeddings: this.stacked(tokens.map((token, row) => this.embed(token, positions[row]))),
      cos: angles(Math.cos),
      sin: angles(Math.sin),
      mask: this.floats(mask, [tokens.length, 1, slots]),
      keep: indices([0, ...keep.map((slot) => slot + 1)]),
      reads: indices(reads.length > 0 ? reads : [0]),
    };
  }

  private embed(token: number, position: number): Float32Array {
    const row = readRow(this.embedding, token);
    const learned = this.positionEmbedding && readRow(this.positionEmbedding, position);
    return learned ? row.map((value, i) => value + learned[i]) : row;
  }

  private floats(values: Float32Array, shape: number[]): Ort.Tensor {
    return new this.runtime.ort.Tensor('float32', values, shape);
  }

  private stacked(rows: Float32Array[]): Ort.Tensor {
    const columns = rows[0].length;
    const values = new Float32Array(rows.length * columns);
    rows.forEach((row, index) => values.set(row, index * columns));
    return this.floats(values, [rows.length, columns]);
  }

  private checkedRows(tensor: Ort.Tensor): Float32Array[] {
    const fault = this.device?.fault;
    if (fault) throw new Error(`The GPU failed (${fault}). Run again, or choose the WASM backend.`);
    const values = tensor.data as Float32Array;
    assertFinite(values);
    const [rows, columns] = tensor.dims;
    return Array.from({ length: rows }, (_, row) => values.subarray(row * columns, (row + 1) * columns));
  }
}

function openSession(runtime: Runtime, model: OnnxModel, outputsOnDevice: string[]): Promise<Ort.InferenceSession> {
  return runtime.ort.InferenceSession.create(model.graph, {
    executionProviders: [runtime.provider],
    externalData: model.externalData,
    // These fuse 4-bit products into kernels that need more than the 8 bindings that WebGPU guarantees.
    extra: { optimization: { disable_specified_optimizers: 'MatMulNBitsQkvFusion;MatMulNBitsMlpFusion' } },
    preferredOutputLocation: Object.fromEntries(outputsOnDevice.map((name) => [name, 'gpu-buffer' as const])),
  }).catch((cause: unknown) => {
    throw new Error(
      `The runtime could not take the model (${messageOf(cause)}). Try fewer bits, or the other backend.`,
      { cause },
    );
  });
}

function assertFinite(values: Float32Array | number[]): void {
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) {
      throw new Error(
        'The model produced a value that is not finite, so the run stopped and nothing was scored from it. ' +
          'The weights may be damaged; on WebGPU, try the WASM backend.',
      );
    }
  }
}
