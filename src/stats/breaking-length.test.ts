import { expect, test } from 'vitest';
import { rateOf } from '../../e2e/support/simulated-runs';
import { breakingLength, breakingSentence } from './breaking-length';
import { seededRandom } from './random';
import { integers } from './series';

const points = (rights, chance = 0) => rights.map((correct, length) => ({ length, n: 20, correct, chance }));

test.each([
  [[20, 20, 15, 5, 0], 0, /^Breaks at length 2\.[45] /],
  [[20, 20, 10, 11, 10], 0.5, /^Breaks at length 1\.[345] /],
  [[0, 5, 20, 20], 0, /^Fails below length 1\.[123] /],
  [[0, 0, 20, 20, 20, 0, 0], 0, /^Breaks at length 4\.[45] /],
  [[20, 20, 20], 0, /^Holds as far as tested, to length 2/],
  [[3, 3, 2], 0, /^Above chance, but under halfway/],
  [[9, 10, 11, 10, 10], 0.5, /^At chance from the start/],
  [[11, 9], 0.5, /^Under halfway from the start. Too few answers/],
  [[20], 1, /^Too few answers to tell/],
])('%j of 20, where chance is %f: %s', (rights, chance, sentence) => {
  expect(breakingSentence(breakingLength(points(rights, chance)))).toMatch(sentence);
});

test.each([
  [null, 1.04, 'at 1.0 or less'],
  [1743.2, null, 'at 1743 or more'],
  [2.26, 8, 'from 2.3 to 8.0'],
])('an unclear break between %s and %s is %s', (low, high, words) => {
  const found = { verdict: 'unclear', fallsTowards: 'longer', length: null, low, high, tested: [1, 4096] };
  expect(breakingSentence(found)).toBe(`Too few answers to tell: any break is ${words}.`);
});

/** Lengths 1 to 10, with a skill that goes from 0 at chance to 1. */
function drawn(skill, n, chance, seed) {
  const random = seededRandom('points', n, chance, seed);
  return integers(1, 10).map((length) => {
    const share = chance + (1 - chance) * skill(length);
    return { length, n, chance, correct: integers(1, n).filter(() => random.float() < share).length };
  });
}
const logistic = (at) => (length) => 1 / (1 + Math.exp(length - at));

test.each([
  ['learned nothing', () => 0, ['chance']],
  ['is modest throughout', () => 0.35, ['weak']],
  ['is halfway throughout', () => 0.5, ['weak', 'holds']],
  ['is good throughout', () => 0.65, ['holds']],
  ['breaks later', logistic(11), ['holds']],
  ['breaks early', logistic(1.6), ['breaks']],
  ['breaks late', logistic(9.4), ['breaks']],
])('a model that %s gets a false verdict at most one time in twenty', (_, skill, right) => {
  for (const [n, chance] of [
    [2, 0],
    [5, 0.5],
    [20, 0.25],
    [200, 0.5],
  ]) {
    const isFalse = (seed) => ![...right, 'unclear'].includes(breakingLength(drawn(skill, n, chance, seed)).verdict);
    expect([n, rateOf(60, isFalse) <= 0.05]).toEqual([n, true]);
  }
});

test('with one answer a length it cannot tell', () => {
  expect(rateOf(60, (seed) => breakingLength(drawn(logistic(5), 1, 0.5, seed)).verdict === 'unclear')).toBeGreaterThan(
    0.9,
  );
});

test.each([
  [5, logistic(4.5), 4.5],
  [20, logistic(4.5), 4.5],
  [500, logistic(4.5), 4.5],
  [500, (length) => Math.min(0.8, Math.max(0.3, 0.5 - 0.1 * (length - 6))), 6],
])(
  'at %i items a length, its interval holds the truth of a curve that it does not assume: %# @slow',
  (n, skill, truth) => {
    const holds = (seed) => {
      const { low, high, verdict } = breakingLength(drawn(skill, n, 0, seed));
      return verdict === 'breaks' && low <= truth && truth <= high;
    };
    expect(rateOf(60, holds)).toBeGreaterThanOrEqual(0.9);
  },
);

test('a model that fails at one length and recovers neither holds nor breaks', () => {
  const points = integers(1, 20).map((length) => ({ length, n: 20, correct: length === 4 ? 0 : 20 }));
  expect(breakingLength(points)).toMatchObject({ verdict: 'uneven', dip: 4, length: null });
});
