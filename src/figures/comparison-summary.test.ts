import { expect, test } from 'vitest';
import { rateOf, simulatedAnswers } from '../../e2e/support/simulated-runs';
import { taskExperiment } from '../experiments/presets';
import { compareRuns } from '../analysis/compare';
import { comparisonSummary } from './comparison-summary';

const spec = { experiment: { ...taskExperiment('parity'), types: [1], lengths: [2, 3, 4, 5] } };
const runOf = (accuracy, perCell, seed) => ({
  spec,
  answersBySeed: [simulatedAnswers(spec, () => accuracy, perCell, seed)],
});
const summaryOf = (a, b, perCell, seed) =>
  comparisonSummary(compareRuns(runOf(a, perCell, seed), runOf(b, perCell, -seed)));

test('equal models seldom differ, and unequal ones are not called alike on too few items', () => {
  expect(rateOf(100, (seed) => summaryOf(0.5, 0.5, 30, seed).includes('Beyond chance'))).toBeLessThanOrEqual(0.05);
  expect(rateOf(100, (seed) => /p = 0\.[1-9].*No single cell/.test(summaryOf(0.4, 0.6, 4, seed)))).toBeLessThanOrEqual(
    0.05,
  );
  expect(summaryOf(0.5, 0.5, 4, 1)).toContain('Too few items to tell');
});

test('it says how many answers changed, though all are wrong on both sides', () => {
  const [a, b] = [runOf(0, 6, 1), runOf(0, 6, 1)];
  for (const result of b.answersBySeed[0].slice(0, 15)) result.response = 'other';
  expect(comparisonSummary(compareRuns(a, b))).toContain('15 of 24 answers changed');
});
