import { expect, test } from 'vitest';
import { seededRandom } from '../stats/random';
import { integers } from '../stats/series';
import { auditProbe } from './audit';
import { judgeAnswer } from './judge-answer';

const source = { layers: [0, 1], rowOf: ({ row }) => row };

/** The first of 48 activations is `signal` away from zero, on the side of the label. */
function itemsWith(signal, isRight = (_, random) => random.int(0, 1)) {
  const random = seededRandom('audit');
  return integers(1, 240).map((index) => {
    const length = random.int(0, 7);
    const correctness = isRight(length, random);
    const row = Float32Array.from(
      { length: 48 },
      (_, column) => random.float() + (column === 0 ? signal * (2 * correctness - 1) : 0),
    );
    return {
      group: String(index),
      labels: { correctness, type: 1, length },
      promptTokens: 9,
      form: '',
      confidence: { mean: random.float(), min: 0 },
      row,
    };
  });
}
const covers = ({ low, high }, value) => low <= value && value <= high;

test('on noise only the leaky split finds anything', () => {
  const { leaky, overSurface, overConfidence, ...honest } = auditProbe(itemsWith(0), source).scores;
  expect(Object.values(honest).map((estimate) => covers(estimate, 0.5))).toEqual([true, true, true, true, true]);
  expect([covers(overSurface, 0), covers(overConfidence, 0)]).toEqual([true, true]);
  expect(leaky.low).toBeGreaterThan(0.8);
});

test('a probe leads the surface baseline only where length does not give the label away', () => {
  expect(auditProbe(itemsWith(1), source).scores.overSurface.low).toBeGreaterThan(0.3);
  const { probe, overSurface } = auditProbe(
    itemsWith(1, (length) => Number(length < 4)),
    source,
  ).scores;
  expect([probe.score > 0.99, overSurface.score < 0.01 && covers(overSurface, 0)]).toEqual([true, true]);
  expect(
    auditProbe(
      itemsWith(1, () => 1),
      source,
    ).missing,
  ).toContain('0 wrong');
});

test('a new answer is judged by the side that it falls on', () => {
  const items = itemsWith(1);
  const chanceAt = (first) =>
    judgeAnswer(items, source, () => new Float32Array(48).fill(0.5).fill(first, 0, 1)).probabilities[1];
  expect([chanceAt(1.5) > 0.6, chanceAt(-0.5) < 0.4]).toEqual([true, true]);
});
