import { inner, integers } from '../stats/series';
import type { Architecture } from './architecture';
import type { Matrix } from '../compute/matrix';
import { EMBEDDING, FINAL_NORM, headName, POSITION_EMBEDDING, type Layout } from './weights';

/** New tokens from any number of items, as one flat list. */
export interface Step {
  tokens: number[];
  positions: number[];
  /** The cache slots to carry over. They are renumbered from zero, and the new tokens follow them. */
  keep: number[];
  /** For each new token, the slots that it attends to, by their new numbers. */
  visible: number[][];
  /** The new tokens that may be asked about afterwards. */
  reads: number[];
}

export interface BatchLimits {
  stepTokens: number;
  /** Items wait rather than grow the cache past this. */
  cacheTokens: number;
  items: number;
  /** Drafts fill a step up to this many tokens, under which a token costs the device little. */
  draftTokens: number;
}

/** The model's view of the next token, over the whole vocabulary. */
export interface Prediction {
  /** The token that was asked about, or else the likeliest. */
  token: number;
  logProbability: number;
}

/** A read of the last step, by its place in `reads`, and a token to ask about. */
export interface Question {
  read: number;
  token?: number;
}

/**
 * One token's activations, each (layers + 1) × width: the residual stream, and what each block's attention and MLP add
 * to it. Layer 0 has neither, so there those two are zeros.
 */
export type SiteActivations = Record<'residual' | 'attention' | 'mlp', Float32Array>;

/** By layer, head and position: the share of one token's attention that goes there. */
export type Attention = Float32Array[][];

/** A token among all of the vocabulary. The likeliest, `best`, has rank 1. */
export interface Ranking {
  rank: number;
  logProbability: number;
  best: number;
}

/**
 * A transformer on a device, with its key-value cache. A step's results stay on the device until the next step, and
 * only what is asked for comes back.
 */
export abstract class Network {
  readonly architecture: Architecture;
  abstract readonly limits: BatchLimits;
  /** Whether values must be fetched from the device. What is asked for at the same moment then comes together. */
  readonly isRemote: boolean = false;
  private slotPositions: number[] = [];

  constructor({ architecture }: Layout) {
    this.architecture = architecture;
  }

  /** Takes one tensor of the layout. The caller need not keep it. */
  abstract put(name: string, matrix: Matrix): Promise<void> | void;
  /** Without `captures`, the step's activations cannot be asked for. */
  abstract step(step: Step, captures?: boolean): Promise<void> | void;
  abstract release(): Promise<void> | void;
  /** Where a backend can tell it. */
  attention?(read: number): Attention;

  /** Waits for the steps so far, and for activations that could wait. */
  settle(): Promise<void> {
    return Promise.resolve();
  }

  /** Throws if the device has failed. */
  assertWell(): Promise<void> {
    return Promise.resolve();
  }

  /**
   * The residual stream at the embedding and after each block, before the final norm: (layers + 1) × width. With
   * `canWait`, a remote device sends it only with the next thing that is asked for, be that of a later step.
   */
  async activations(reads: number[], canWait = false): Promise<Float32Array[]> {
    return reads.length === 0 ? [] : (await this.readActivations(reads, canWait)).map(finite);
  }

  async sites(reads: number[]): Promise<SiteActivations[]> {
    const { width } = this.architecture;
    if (reads.length === 0) return [];
    const [streams, halfways] = await Promise.all([this.activations(reads), this.readHalfways(reads)]);
    return streams.map((residual, index) => {
      const [attention, mlp] = [new Float32Array(residual.length), new Float32Array(residual.length)];
      finite(halfways[index]).forEach((halfway, before) => {
        attention[before + width] = halfway - residual[before];
        mlp[before + width] = residual[before + width] - halfway;
      });
      return { residual, attention, mlp };
    });
  }

  /** The logit lens: how each layer would rank the token, if the final norm and the head came straight after it. */
  async lens(read: number, token: number): Promise<Ranking[]> {
    const { layers, width, normEpsilon } = this.architecture;
    const [stream] = await this.activations([read]);
    const scales = this.row(FINAL_NORM, 0);
    const finals = integers(0, layers).map((layer) => {
      const row = stream.subarray(layer * width, (layer + 1) * width);
      const factor = 1 / Math.sqrt(inner(row, row) / width + normEpsilon);
      return row.map((value, column) => value * factor * scales[column]);
    });
    return this.rank(finals, token);
  }

  async predict(questions: Question[]): Promise<Prediction[]> {
    const predictions = questions.length === 0 ? [] : await this.readPredictions(questions);
    finite(predictions.map(({ logProbability }) => logProbability));
    return predictions;
  }

  /** The logits of a few tokens at each read, without the whole output head. */
  async logits(questions: { read: number; tokens: number[] }[]): Promise<number[][]> {
    const finals = questions.length === 0 ? [] : await this.readFinals(questions.map(({ read }) => read));
    const head = headName(this.architecture);
    return questions.map(({ tokens }, index) =>
      finite(tokens.map((token) => inner(this.row(head, token), finals[index]))),
    );
  }

  protected abstract readActivations(reads: number[], canWait: boolean): Promise<Float32Array[]> | Float32Array[];
  /** The residual stream between each block's attention and its MLP: layers × width. */
  protected abstract readHalfways(reads: number[]): Promise<Float32Array[]> | Float32Array[];
  protected abstract rank(finals: Float32Array[], token: number): Promise<Ranking[]> | Ranking[];
  protected abstract readPredictions(questions: Question[]): Promise<Prediction[]> | Prediction[];
  /** After the final norm: what the output head reads. */
  protected abstract readFinals(reads: number[]): Promise<Float32Array[]> | Float32Array[];
  /** A row of an embedding, of the head or of the final norm. */
  protected abstract row(name: string, row: number): Float32Array;

  /** The position of the token in each of the step's slots. ALiBi needs them, since knockout leaves gaps. */
  protected advancePositions({ keep, positions }: Step): number[] {
    return (this.slotPositions = [...keep.map((slot) => this.slotPositions[slot]), ...positions]);
  }

  protected embed(token: number, position: number): Float32Array {
    const row = this.row(EMBEDDING, token);
    if (this.architecture.encoding !== 'learned') return row;
    const learned = this.row(POSITION_EMBEDDING, position);
    return row.map((value, i) => value + learned[i]);
  }

  /** A wave of RoPE's angle for each pair of a head's dimensions. */
  protected waves(wave: (angle: number) => number, position: number): number[] {
    const { ropeFrequencies, positionIds } = this.architecture;
    return ropeFrequencies.map((rate) => wave(rate * (positionIds?.[position] ?? position)));
  }
}

export function batchLimits(
  backend: 'wasm' | 'webgpu',
  { layers, keyValueHeads, headWidth }: Architecture,
): BatchLimits {
  const cacheTokensIn = (bytes: number, most: number) =>
    Math.max(2048, Math.min(most, Math.floor(bytes / (8 * layers * keyValueHeads * headWidth))));
  return backend === 'wasm'
    ? // Unpacking the weights costs a step as much as about four tokens do.
      { stepTokens: 126, cacheTokens: cacheTokensIn(200e6, 8192), items: 48, draftTokens: 12 }
    : // Every new token attends over the whole cache, so it stays small.
      { stepTokens: 256, cacheTokens: cacheTokensIn(250e6, 4096), items: 64, draftTokens: 64 };
}

export class NotFinite extends Error {}

function finite<Values extends Float32Array | number[]>(values: Values): Values {
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) {
      throw new NotFinite(
        'The model produced a value that is not finite, so the run stopped and nothing was scored from it. ' +
          'The weights may be damaged; on WebGPU, try the WASM backend.',
      );
    }
  }
  return values;
}
