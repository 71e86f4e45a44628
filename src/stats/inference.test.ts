import { expect, test } from 'vitest';
import { halfLength } from './half-length';
import { seededRandom } from './random';
import { integers, mean } from './series';
import { fisherTest, holm, signTest } from './significance';

test('the exact tests give SciPy’s values, and Holm’s correction steps down', () => {
  expect([signTest(9, 1), signTest(0, 0), signTest(480, 560)]).toEqual(
    [0.021484375, 1, 0.0142591].map((p) => expect.closeTo(p, 6)),
  );
  expect(fisherTest({ n: 10, correct: 8 }, { n: 6, correct: 1 })).toBeCloseTo(0.034965035, 8);
  expect(fisherTest({ n: 100, correct: 77 }, { n: 10, correct: 3 })).toBeCloseTo(0.003986, 6);
  expect(holm([0.01, 0.04, 0.03, 0.005])).toEqual([0.03, 0.06, 0.06, 0.02].map((p) => expect.closeTo(p, 12)));
});

const points = (...rights) => rights.map((correct, length) => ({ length, n: 20, correct }));

test('the half length lies between the lengths on either side of one half', () => {
  expect(halfLength(points(20, 20, 15, 5, 0))).toMatchObject({ length: 2.5, fallsTowards: 'longer' });
  expect(halfLength(points(0, 5, 20, 20))).toMatchObject({ length: expect.closeTo(4 / 3), fallsTowards: 'shorter' });
  expect(halfLength(points(20, 20, 20))).toMatchObject({ length: null, low: null, high: null, isAbove: true });
  expect(halfLength(points(2, 1, 0))).toMatchObject({ length: null, isAbove: false });
  // A dip that later lengths undo is no fall.
  expect(halfLength(points(20, 9, 20, 20, 0)).length).toBeGreaterThan(3);
});

test.each([5, 20])('its interval covers the true crossing at least nine times in ten, at %i items a cell', (n) => {
  const random = seededRandom('coverage', n);
  const covers = integers(1, 200).map(() => {
    const truth = 3 + 3 * random.float();
    const drawn = integers(0, 9).map((length) => {
      const chance = 1 / (1 + Math.exp(length - truth));
      return { length, n, correct: integers(1, n).filter(() => random.float() < chance).length };
    });
    const { low, high } = halfLength(drawn);
    return { isCovered: (low ?? -Infinity) <= truth && truth <= (high ?? Infinity), width: (high ?? 9) - (low ?? 0) };
  });
  expect(mean(covers.map(({ isCovered }) => Number(isCovered)))).toBeGreaterThanOrEqual(0.9);
  expect(mean(covers.map(({ width }) => width))).toBeLessThan(7 / Math.sqrt(n));
});
