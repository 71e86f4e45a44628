import { expect, test } from 'vitest';
import { breakingLength } from './breaking-length';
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

test('the breaking length lies halfway between chance and all right', () => {
  const guessing = (chance, ...rights) => points(...rights).map((point) => ({ ...point, chance }));
  expect(breakingLength(guessing(0.5, 20, 20, 10, 11, 10))).toMatchObject({
    length: expect.closeTo(1.5, 1),
    isAtChance: false,
  });
  expect(breakingLength(points(20, 20, 15, 5, 0)).length).toBe(2.5);
  expect(breakingLength(guessing(0.5, 20, 20))).toMatchObject({ length: null, isAbove: true });
  expect(breakingLength(guessing(0.25, 11, 11, 11))).toMatchObject({ length: null, isAbove: false, isAtChance: false });
  expect(breakingLength(guessing(1, 20))).toMatchObject({ length: null, isAtChance: true });
});

test('a model that guesses has no breaking length, though its shortest cells are right by luck', () => {
  const random = seededRandom('guessing');
  const found = integers(1, 300).map(() =>
    breakingLength(
      integers(1, 16).map((length) => {
        const n = Math.min(20, 2 ** length);
        return { length, n, chance: 0.5, correct: integers(1, n).filter(() => random.float() < 0.5).length };
      }),
    ),
  );
  expect(mean(found.map(({ isAtChance }) => Number(isAtChance)))).toBeGreaterThan(0.95);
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
