import { expect, test } from 'vitest';
import { readFixture } from '../../e2e/support/fixtures';
import { SCIKIT_CASES, SYNTHETIC_LAYERS, syntheticObservations } from '../../e2e/support/observations';
import { seededRandom } from '../stats/random';
import { groupBy } from '../stats/series';
import { TARGETS } from './curve';
import { fitCurves } from './fit-curves';
import { groupedFolds } from './folds';

const correctness = (observations, layers = SYNTHETIC_LAYERS) =>
  fitCurves(observations, layers, 'answer', ['correctness'])[0];

test.each(Object.entries(SCIKIT_CASES))('matches scikit-learn within 0.01 on the same folds: %s', (name, size) => {
  const { curves } = readFixture(`references/probes-${name}.json`);
  const near = (value) => expect.toSatisfy((actual) => Math.abs(actual - value) < 0.01);
  for (const { target, points, surface } of fitCurves(
    syntheticObservations(size),
    SYNTHETIC_LAYERS,
    'answer',
    TARGETS,
  )) {
    expect(points.map(({ score }) => score)).toEqual(curves[target].scores.map(near));
    expect(points.map(({ control }) => control)).toEqual(curves[target].controls.map(near));
    expect(surface).toEqual(near(curves[target].surface));
  }
});

test('finds a planted signal at its layer, and none in noise or shuffled labels', () => {
  const { points, confidence } = correctness(syntheticObservations(SCIKIT_CASES.tall));
  const [constant, noise, , strong] = points;
  expect(constant.score).toBe(0.5);
  expect([noise.low < 0.5, noise.high > 0.5]).toEqual([true, true]);
  expect(strong.low).toBeGreaterThan(0.9);
  expect(Math.abs(strong.control - 0.5)).toBeLessThan(0.15);
  expect(confidence.mean).toBeGreaterThan(confidence.min + 0.1);
});

test('a label that can be read only from the group is not rewarded', () => {
  const observations = syntheticObservations({ items: 300, width: 8 }).map((observation) => {
    const random = seededRandom(observation.group);
    const answer = Float32Array.from({ length: 200 }, random.float);
    return {
      ...observation,
      labels: { ...observation.labels, correctness: random.int(0, 1) },
      activations: { answer },
    };
  });
  const ungrouped = observations.map((observation, index) => ({ ...observation, group: String(index) }));
  expect(correctness(observations, 0).points[0].score).toBeLessThan(0.7);
  expect(correctness(ungrouped, 0).points[0].score).toBeGreaterThan(0.9);
});

test('folds are near equal, and never split a group', () => {
  const groups = Array.from({ length: 103 }, (_, index) => `g${Math.floor(Math.sqrt(index * 9))}`);
  const folds = groupedFolds(groups);
  expect(new Set(groups.map((group, index) => `${group} ${folds[index]}`)).size).toBe(new Set(groups).size);
  expect([...groupBy(folds, String).values()].map(({ length }) => Math.abs(length - 20.6) < 2)).toEqual(
    new Array(5).fill(true),
  );
});

test('too little data says what is missing, and draws no line', () => {
  const observations = syntheticObservations({ items: 60, width: 8 });
  const allWrong = observations.map((observation) => ({
    ...observation,
    labels: { ...observation.labels, correctness: 0 },
  }));
  const oneBase = observations.map((observation) => ({ ...observation, group: 'only' }));
  expect(correctness(allWrong)).toMatchObject({ points: [], missing: expect.stringContaining('0 right and 60 wrong') });
  expect(correctness(oneBase)).toMatchObject({ points: [], missing: expect.stringContaining('5 knowledge bases') });
  expect(fitCurves([], 3, 'answer', TARGETS).map(({ points }) => points)).toEqual([[], [], []]);
});
