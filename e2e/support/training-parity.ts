// What training must equal, on any device.
import assert from 'node:assert';
import { inner, relativeError } from '../../src/stats/series';
import type { Slot } from '../../src/training/setup';
import type { Trainer } from '../../src/training/trainer';
import { readFixture } from './fixtures';
import { floats } from './reference';

const NOISE = 1e-8;

export interface TenSteps {
  losses: number[];
  /** AdamW's running mean after one step: a tenth of the first gradient, clipped to a norm of 1. */
  firstMeans: ArrayLike<number>;
  weights: ArrayLike<number>;
}

export async function tenSteps(trainer: Trainer): Promise<TenSteps> {
  await trainer.step();
  const firstMeans = trainer.optimiser.state.means.slice();
  while (trainer.losses.length < 10) await trainer.step();
  return { losses: trainer.losses, firstMeans, weights: trainer.weights };
}

export function referenceSteps(name: string): TenSteps {
  const twin = readFixture(`references/${name}.json`) as { losses: number[] } & Record<string, string>;
  const gradient = floats(twin.firstGradients);
  const scale = 10 * Math.max(1, Math.sqrt(inner(gradient, gradient)));
  return { losses: twin.losses, firstMeans: gradient.map((value) => value / scale), weights: floats(twin.weights) };
}

/** Holds each tensor's first gradient to 1e-4 of the other's, and its change over ten steps to 1e-3. */
export function assertSameSteps(ours: TenSteps, theirs: TenSteps, slots: Slot[], initial: Float32Array): void {
  const assertUnder = (error: number, limit: number, what: string) => assert(error < limit, `${what}: ${error}`);
  const [own, other] = [ours, theirs].map(({ firstMeans, weights }) => ({
    gradient: Float32Array.from(firstMeans),
    change: Float32Array.from(weights, (value, place) => value - initial[place]),
  }));

  assertUnder(relativeError(ours.losses, theirs.losses), 1e-5, 'losses');
  for (const { name, start, end } of slots) {
    // Without rotation, a key's bias moves all of a query's scores alike. Its gradient is rounding noise alone.
    if (name.endsWith('k_proj.bias') && other.gradient.subarray(start, end).every((own) => Math.abs(own) < NOISE))
      continue;
    for (const [what, limit] of [
      ['gradient', 1e-4],
      ['change', 1e-3],
    ] as const) {
      const error = relativeError(own[what].subarray(start, end), other[what].subarray(start, end));
      assertUnder(error, limit, `${what} of ${name}`);
    }
  }
}

export async function assertTrainsAs(trainer: Trainer, reference: string): Promise<void> {
  const initial = trainer.weights.slice();
  assertSameSteps(await tenSteps(trainer), referenceSteps(reference), trainer.setup.slots, initial);
}
