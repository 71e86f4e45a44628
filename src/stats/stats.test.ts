import { expect, test } from 'vitest';
import { groupResamples } from './bootstrap';
import { wilsonInterval } from './intervals';
import { seededRandom } from './random';
import { foldAuc } from './scores';

test.each([
  [0, 10, 0, 0.2775],
  [8, 10, 0.4902, 0.9433],
  [81, 263, 0.2553, 0.3662],
  [5, 5, 0.5655, 1],
])('the Wilson interval of %i in %i', (successes, n, low, high) => {
  expect(wilsonInterval(successes, n)).toEqual({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});

test('AUC counts ties as half, weighs items, and compares within folds only', () => {
  const auc = foldAuc([0, 1, 0, 1], [0.1, 0.4, 0.4, 0.8], [0, 0, 0, 0]);
  expect(auc([1, 1, 1, 1])).toBe(3.5 / 4);
  expect(auc([0, 2, 1, 1])).toBe(2 / 3);
  expect(foldAuc([0, 1, 0, 1], [1, 2, 8, 9], [0, 0, 1, 1])([1, 1, 1, 1])).toBe(1);
});

test('the bootstrap draws whole groups', () => {
  const resamples = groupResamples(['a', 'b', 'a', 'c'], 30, seededRandom(1));
  for (const [a, b, alsoA, c] of resamples) expect([alsoA, a + b + c]).toEqual([a, 3]);
  expect(new Set(resamples.map(String)).size).toBeGreaterThan(4);
});
