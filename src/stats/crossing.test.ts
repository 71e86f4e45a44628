import { expect, test } from 'vitest';
import { simulate } from '../../e2e/support/simulated-checkups';
import { Crossing, tellingLengths } from './crossing';
import { integers } from './series';

const stepAt = (last, n = 20) =>
  new Crossing(
    [1, 40],
    integers(1, 12).map((length) => ({ length, n, correct: length <= last ? n : 0 })),
  );

test('a cliff is found between its two lengths, and further items go there', () => {
  expect(stepAt(6).estimate.map(Math.floor)).toEqual([6, 6, 6]);
  const next = tellingLengths(
    stepAt(6, 3),
    integers(1, 40).map((length) => ({ length })),
    10,
  );
  expect(next.filter((length) => Math.abs(length - 6.5) > 2)).toEqual([]);
});

test('a shorter crossing is told from a longer one, and two before the first length are alike', () => {
  expect(stepAt(4).isShorterThan(stepAt(6))).toBeGreaterThan(0.999);
  expect(stepAt(6).isShorterThan(stepAt(4))).toBeLessThan(0.001);
  expect(stepAt(0).isShorterThan(stepAt(0))).toBeLessThan(0.05);
});

test('on curves that it does not assume, its intervals hold the truth, and are half as wide as an even grid’s @slow', () => {
  const [search, grid] = [false, true].map((isEven) => simulate('logistic in length', 18, 160, isEven));
  expect(search.coverage).toBeGreaterThan(0.8);
  expect(search.width).toBeLessThan(0.55 * grid.width);
});
