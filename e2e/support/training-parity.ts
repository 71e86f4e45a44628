// What training must equal, on any device.
import assert from 'node:assert';
import { inner, relativeError } from '../../src/stats/series';
import type { Slot } from '../../src/training/course';
import type { Trainer } from '../../src/training/trainer';
import { readFixture } from './fixtures';
import { floats } from './reference';

export interface TenSteps {
  losses: number[];
  /** AdamW's running mean after one step: a tenth of the first gradient, clipped to a norm of 1. */
  firstMeans: ArrayLike<number>;
  weights: ArrayLike<number>;
}

async function tenSteps(trainer: Trainer): Promise<TenSteps> {
  await trainer.step();
  const firstMeans = trainer.optimiser.state.means.slice();
  while (trainer.losses.length < 10) await trainer.step();
  return { losses: trainer.losses, firstMeans, weights: trainer.weights };
}

/** Holds each tensor's first gradient to 1e-4 of PyTorch's, and its change over ten steps to 1e-3. */
export function assertTwin(ours: TenSteps, reference: string, slots: Slot[], initial: Float32Array): void {
  const twin = readFixture(`references/${reference}.json`) as { losses: number[] } & Record<string, string>;
  const assertUnder = (error: number, limit: number, what: string) => assert(error < limit, `${what}: ${error}`);
  const change = (weights: ArrayLike<number>) => Float32Array.from(weights, (value, place) => value - initial[place]);
  const gradient = floats(twin.firstGradients);
  const scale = 10 * Math.max(1, Math.sqrt(inner(gradient, gradient)));
  const pairs = [
    ['gradient', Float32Array.from(ours.firstMeans, (mean) => scale * mean), gradient, 1e-4],
    ['change', change(ours.weights), change(floats(twin.weights)), 1e-3],
  ] as const;

  assertUnder(relativeError(ours.losses, twin.losses), 1e-5, 'losses');
  for (const { name, start, end } of slots) {
    // Without rotation, a key's bias moves all of a query's scores alike. Its gradient is rounding noise alone.
    if (name.endsWith('k_proj.bias') && !/rope|randomised/.test(reference)) continue;
    for (const [what, own, theirs, limit] of pairs)
      assertUnder(relativeError(own.subarray(start, end), theirs.subarray(start, end)), limit, `${what} of ${name}`);
  }
}

export async function assertTrainsAs(trainer: Trainer, reference: string): Promise<void> {
  const initial = trainer.weights.slice();
  assertTwin(await tenSteps(trainer), reference, trainer.course.slots, initial);
}
