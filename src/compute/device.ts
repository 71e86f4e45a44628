import type { Matrix } from './matrix';
import type { Dimensions, Program, Step } from './operations';

export interface BatchLimits {
  stepTokens: number;
  /** Items wait rather than grow the cache past this. */
  cacheTokens: number;
  items: number;
  /** Drafts fill a step up to this many tokens, under which a token costs the device little. */
  draftTokens: number;
}

/** A read of the last step, by its place in `reads`, and a token to ask about. */
export interface Query {
  read: number;
  token?: number;
}

/** The model's view of the next token, over the whole vocabulary. */
export interface Prediction {
  /** The token that was asked about, or else the likeliest. */
  token: number;
  logProbability: number;
}

/** A token among all of the vocabulary. The likeliest, `best`, has rank 1. */
export interface Ranking {
  rank: number;
  logProbability: number;
  best: number;
}

type Soon<T> = Promise<T> | T;

/**
 * Runs one program, and holds its weights and its key-value cache. A step's results stay on the device until the next
 * step, and only what is asked for comes back.
 */
export abstract class Device {
  abstract readonly limits: BatchLimits;
  /** Whether values must be fetched from it. What is asked for at the same moment then comes together. */
  abstract readonly isRemote: boolean;
  /** Of the token in each of the last step's slots. Knockout leaves gaps, so a slot does not tell it. */
  slotPositions: number[] = [];

  constructor(protected readonly program: Program) {}

  /** Takes one tensor. The caller need not keep it. */
  abstract put(name: string, matrix: Matrix): Soon<void>;
  abstract release(): Soon<void>;
  /** For each read, a kept site's rows end to end. With `canWait`, they may come with the next thing asked for. */
  abstract read(site: string, reads: number[], canWait: boolean): Soon<Float32Array[]>;
  /** For each read, what the head reads. */
  abstract finals(reads: number[]): Soon<Float32Array[]>;
  /** A layer's rotated keys, by head and then by slot. */
  abstract cachedKeys(layer: number, slots: number[]): Soon<Float32Array[][]>;
  abstract predict(queries: Query[]): Soon<Prediction[]>;
  abstract rank(finals: Float32Array[], token: number): Soon<Ranking[]>;
  /** Of one of the program's tables. */
  abstract row(table: string, row: number): Float32Array;

  step(step: Step, sites: readonly string[]): Soon<void> {
    const { tokens, positions, keep } = step;
    const { tables } = this.program;
    this.slotPositions = [...keep.map((slot) => this.slotPositions[slot]), ...positions];
    const embeddings = tokens.map((token, index) => {
      const row = this.row(tables.tokens, token);
      const learned = tables.positions && this.row(tables.positions, positions[index]);
      return learned ? row.map((value, column) => value + learned[column]) : row;
    });
    return this.compute(step, embeddings, sites);
  }

  /** Waits for the steps so far, and for reads that could wait. */
  settle(): Promise<void> {
    return Promise.resolve();
  }

  /** Throws if the device has failed. */
  assertWell(): Promise<void> {
    return Promise.resolve();
  }

  protected abstract compute(step: Step, embeddings: Float32Array[], sites: readonly string[]): Soon<void>;
}

/** How many tokens' keys and values fit in that many bytes. */
export function cacheTokensIn(bytes: number, most: number, { layers, keyValueHeads, headWidth }: Dimensions): number {
  return Math.max(2048, Math.min(most, Math.floor(bytes / (8 * layers * keyValueHeads * headWidth))));
}
