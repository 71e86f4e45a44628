// What the trainer needs of anything that it trains: a tiny model from nothing, or an adapter over a pretrained one.
import { isVector, type MatrixShape } from '../compute/matrix';
import type { Network } from '../model/network';
import { seededRandom } from '../stats/random';

/** A tensor's place among all the trained weights, which are kept in one array. */
export interface Slot {
  name: string;
  shape: number[];
  start: number;
  end: number;
}

/** A checkpoint's files by name. */
export type ModelBytes = Record<string, Uint8Array<ArrayBuffer>>;

export interface Example {
  tokens: number[];
  /** For each token, the next one where that belongs to an answer, and else -1. */
  targets: number[];
  /** Without them, tokens count from 0. */
  positions?: number[];
}

/** The loss covers the answer alone. */
export const exampleOf = (prompt: number[], answer: number[]): Example => ({
  tokens: [...prompt, ...answer].slice(0, -1),
  targets: [...prompt.slice(1).fill(-1), ...answer],
});

/** The examples of each round of self-teaching so far. */
export type OwnAnswers = Example[][];

export interface Schedule {
  learningRate: number;
  steps: number;
  weightDecay: number;
}

export interface TrainingSetup {
  slots: Slot[];
  schedule: Schedule;
  /** How many steps' loss shows that it has diverged, and a rate to suggest then. */
  divergence: { steps: number; safeRate: number };
  initialWeights(): Float32Array<ArrayBuffer>;
  /** They depend on the recipe and the step alone, and on the model's own answers if it learns from those. */
  examples(step: number, ownAnswers?: OwnAnswers): Example[];
  /** The answers that the step needs, from those so far. */
  answersFor?(step: number, earlier: OwnAnswers, network: Network): Promise<OwnAnswers>;
  files(weights: Float32Array, step?: number): ModelBytes;
}

export function slotsOf(shapes: Iterable<readonly [string, MatrixShape]>): Slot[] {
  let start = 0;
  return [...shapes].map(([name, { rows, columns }]) => {
    return { name, shape: isVector(name) ? [columns] : [rows, columns], start, end: (start += rows * columns) };
  });
}

/** Matrices are drawn as PyTorch draws them. An adapter's second starts at zero, so that it changes nothing. */
export function drawWeights(slots: Slot[], seed: number): Float32Array<ArrayBuffer> {
  const random = seededRandom(seed, 'weights');
  const weights = new Float32Array(slots[slots.length - 1].end);
  for (const { name, shape, start, end } of slots) {
    if (name.endsWith('norm.weight')) weights.fill(1, start, end);
    if (shape.length === 1 || name.includes('lora_B')) continue;
    const bound = shape[1] ** -0.5;
    for (let place = start; place < end; place++) weights[place] = bound * (2 * random.float() - 1);
  }
  return weights;
}

export function tensorsOf(slots: Slot[], weights: Float32Array, prefix = '') {
  return slots.map(({ name, shape, start, end }) => ({
    name: prefix + name,
    shape,
    values: weights.subarray(start, end),
  }));
}

export const jsonText = (value: object) => `${JSON.stringify(value, undefined, 2)}\n`;

export function textFiles(texts: Record<string, string>): ModelBytes {
  return Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, new TextEncoder().encode(text)]));
}
