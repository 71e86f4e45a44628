// What training must equal, on any device.
import { expect } from 'vitest';
import { relativeError } from '../../src/stats/series';
import type { Trainer } from '../../src/training/trainer';
import { readFixture } from './fixtures';
import { floats } from './reference';

interface Twin {
  losses: number[];
  firstGradients: string;
  weights: string;
}

/** Takes the trainer's ten steps, and holds each tensor's first gradient and its change to the reference's. */
export async function expectTwin(trainer: Trainer, reference: string, isNoise = (name: string) => !name) {
  const twin = readFixture(`references/${reference}.json`) as Twin;
  const initial = trainer.weights.slice();
  const change = (weights: Float32Array) => weights.map((value, place) => value - initial[place]);
  const gradient = (await trainer.gradient(trainer.course.examples(0))).values.slice();
  while (trainer.losses.length < 10) await trainer.step();

  expect(relativeError(trainer.losses, twin.losses)).toBeLessThan(1e-5);
  const [twinGradient, ourChange, twinChange] = [
    floats(twin.firstGradients),
    change(trainer.weights),
    change(floats(twin.weights)),
  ];
  for (const { name, start, end } of trainer.course.slots.filter((slot) => !isNoise(slot.name))) {
    const error = (ours: Float32Array, theirs: Float32Array) =>
      relativeError(ours.subarray(start, end), theirs.subarray(start, end));
    expect(error(gradient, twinGradient), name).toBeLessThan(1e-4);
    expect(error(ourChange, twinChange), name).toBeLessThan(1e-3);
  }
}
