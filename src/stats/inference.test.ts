import { expect, test } from 'vitest';
import { fisherTest, holm, signTest } from './significance';

test('the exact tests give SciPy’s values, and Holm’s correction steps down', () => {
  expect([signTest(9, 1), signTest(0, 0), signTest(480, 560)]).toEqual(
    [0.021484375, 1, 0.0142591].map((p) => expect.closeTo(p, 6)),
  );
  expect(fisherTest({ n: 10, correct: 8 }, { n: 6, correct: 1 })).toBeCloseTo(0.034965035, 8);
  expect(fisherTest({ n: 100, correct: 77 }, { n: 10, correct: 3 })).toBeCloseTo(0.003986, 6);
  expect(holm([0.01, 0.04, 0.03, 0.005])).toEqual([0.03, 0.06, 0.06, 0.02].map((p) => expect.closeTo(p, 12)));
});
