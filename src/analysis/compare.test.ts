import { expect, test } from 'vitest';
import { seededRandom } from '../stats/random';
import { integers, mean } from '../stats/series';
import { presetExperiment } from '../experiments/presets';
import { itemCounts, totalOf } from '../experiments/schedule';
import { shownCells } from '../experiments/spec';
import { tallyLengths } from './tally';
import { EMBEDDED_RECIPES } from '../experiments/models/embedded';
import { compareRuns } from './compare';
import { pooled } from './arms';
import { armsOf, studyOf } from './study';
import { furtherItems } from '../jobs/grid/further-items';

const spec = { experiment: presetExperiment() };

/** `isRight` is asked for each item of each cell. Another `wording` makes them other items. */
function side(perCell, isRight, wording = '') {
  const results = shownCells(spec).flatMap(({ type, length }) =>
    integers(1, perCell).map((index) => {
      const correct = isRight({ type, length, index });
      const id = `${type} ${length} ${index}`;
      return {
        id,
        type,
        length,
        hypothesis: id + wording,
        knowledgeBase: [],
        correct,
        f1: Number(correct),
        errors: correct ? [] : ['missing-a'],
        solvingRules: [],
      };
    }),
  );
  return { spec, answersBySeed: [results.map((result, order) => ({ ...result, order }))] };
}
const marked = ({ cells }) =>
  cells.filter(({ isSignificant }) => isSignificant).map(({ type, length }) => [type, length]);

test('pairing finds a difference that the same counts on other items cannot show', () => {
  const a = side(60, ({ index }) => index <= 25);
  const better = ({ type, length, index }) => index <= (type === 3 && length === 2 ? 37 : 25);
  const paired = compareRuns(a, side(60, better));
  expect([marked(paired), paired.overall.test]).toEqual([[[3, 2]], 'paired']);
  expect(paired.cells.find(({ isSignificant }) => isSignificant)).toMatchObject({
    difference: expect.closeTo(0.2),
    adjustedP: expect.closeTo(33 / 2 ** 11),
  });
  const unpaired = compareRuns(a, side(60, better, 'other'));
  expect([marked(unpaired), unpaired.overall.test]).toEqual([[], 'unpaired']);
  expect(marked(compareRuns(a, side(60, better), 'missing-a'))).toEqual([[3, 2]]);
  expect(compareRuns(a, side(60, better, 'other'), 'f1').overall.test).toBe('none');
});

test.each(['', 'other'])(
  'between equal models, any of 33 cells is marked in under 5% of comparisons (%s) @slow',
  (wording) => {
    const random = seededRandom('null', wording);
    const coin = () => random.float() < 0.5;
    const comparisons = integers(1, 100).map(() => compareRuns(side(30, coin), side(30, coin, wording)));
    expect(mean(comparisons.map((comparison) => Number(marked(comparison).length > 0)))).toBeLessThanOrEqual(0.05);
    // Without the correction, most would have one.
    expect(mean(comparisons.map(({ cells }) => Number(cells.some(({ p }) => p < 0.05))))).toBeGreaterThan(0.3);
  },
);

test('a paired test says what it leaves out, and counts a repeated question once', () => {
  const { overall } = compareRuns(
    side(10, ({ index }) => index <= 5),
    side(5, () => true),
  );
  expect(overall).toMatchObject({ difference: 0, unshared: { a: 165, b: 0 } });
  const [wrong, right] = [false, true].map((correct) => side(20, () => correct));
  for (const result of [wrong, right].flatMap(({ answersBySeed }) => answersBySeed[0])) result.hypothesis = 'One';
  expect(compareRuns(wrong, right).cells[0]).toMatchObject({ difference: 1, p: 1 });
});

test('seeds are pooled item by item, with their spread, and count as no more questions', () => {
  const arm = (...rights) => pooled(rights.map((right) => side(10, ({ index }) => index <= right)));
  const { overall, spread } = compareRuns(arm(2, 8), arm(5));
  expect(overall).toMatchObject({ a: { n: 330, score: 0.5 }, b: { n: 330, score: 0.5 }, test: 'paired', p: 1 });
  expect(spread).toEqual({ a: { seeds: 2, score: 0.5, worstSeed: 0.2, bestSeed: 0.8 } });
});

test('runs that differ only in a seed make one arm', () => {
  const recipe = EMBEDDED_RECIPES.get('tiny');
  const run = (name, changes, trainingSeed, fingerprint) => ({
    spec: { experiment: { ...spec.experiment, ...changes }, recipe: trainingSeed && { ...recipe, seed: trainingSeed } },
    model: { name, fingerprint },
    answersBySeed: [[]],
  });
  const runs = [
    run('final', { seed: 1 }, undefined, 'a'),
    run('own-seed1', {}, 1, 'b'),
    run('final', { seed: 2 }, undefined, 'a'),
    run('own-seed2', {}, 2, 'c'),
    run('own-seed2-step9', {}, 2, 'd'),
    run('final', { seed: 3 }, undefined, 'e'),
    run('final', { prompt: 'mind' }, undefined, 'a'),
    run('final', { seed: 2 }, undefined, 'a'),
  ];
  const arms = [...armsOf(studyOf(runs)).values()].map((arm) => arm.map((run) => runs.indexOf(run)));
  expect(arms).toEqual([[0, 2], [1, 3], [4], [5], [6]]);
  expect(armsOf(studyOf([runs[0], runs[2]])).size).toBe(2);
});

test('runs of different tasks are refused', () => {
  const other = { ...side(1, () => true), spec: { experiment: { ...spec.experiment, task: 'parity' } } };
  expect(() =>
    compareRuns(
      side(1, () => true),
      other,
    ),
  ).toThrow('different tasks');
});

test('further items go to the widest intervals, are new, and stay out of figures over several cells', () => {
  const sharpened = { experiment: { ...spec.experiment, extra: 6 } };
  const [results] = side(10, ({ type, length, index }) => !(type === 6 && length === 1) || index <= 5).answersBySeed;
  const further = [...furtherItems(sharpened, results, itemCounts(sharpened).even)];
  expect(further.map(({ id }) => id)).toEqual(integers(10, 15).map((index) => `s1-t6-l1-i${index}`));
  const wrong = further.map((item) => ({ ...item, correct: false, solvingRules: [] }));
  expect(tallyLengths('premise-selection', [...results, ...wrong])).toEqual(tallyLengths('premise-selection', results));
});

test('the shards’ totals add up to the run’s', () => {
  for (const count of [1, 4, 7, 400]) {
    expect(integers(1, count).reduce((total, index) => total + totalOf({ ...spec, shard: { index, count } }), 0)).toBe(
      330,
    );
  }
});
