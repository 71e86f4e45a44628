import { expect, test } from 'vitest';
import { noiseItems } from '../../e2e/support/observations';
import { seededRandom } from '../stats/random';
import { integers, mean } from '../stats/series';
import { curveSentence } from '../figures/verdicts';
import { scoreLayers } from './fit-curves';
import { fitTransfer } from './transfer';
import { withVerdict } from './verdict';

const curveOf = ({ items, source }) => withVerdict(scoreLayers(items, source, ['correctness'])[0]);
const share = (values) => mean(values.map(Number));

/** Correctness falls with length, and the activations show the length and nothing more. */
function byLengthAlone(count, seed) {
  const drawn = noiseItems(count, seed);
  const random = seededRandom('labels', seed);
  for (const { labels, rows } of drawn.items) {
    labels.correctness = Number(random.float() < 1 - labels.length / 9);
    for (const row of rows) row[labels.length] += 4;
  }
  return drawn;
}

test.each([
  ['pure noise (@slow)', (seed) => noiseItems(600, seed)],
  ['a label that length alone explains', (seed) => byLengthAlone(600, seed)],
])('on %s, the AUC within cells covers 0.5 at least 93% of the time, and the verdict is seldom "above"', (_, draw) => {
  const curves = integers(1, 60).map((seed) => curveOf(draw(seed)));
  const inCells = curves.flatMap(({ points }) => points.map(({ withinCell }) => withinCell));
  const coverage = share(inCells.map(({ low, high }) => low <= 0.5 && high >= 0.5));
  const spread = Math.sqrt(mean(inCells.map(({ score }) => (score - 0.5) ** 2)));
  expect(coverage).toBeGreaterThan(0.93);
  expect(mean(inCells.map(({ low, high }) => high - low)) / (2 * 1.96 * spread)).toBeLessThan(1.5);
  expect(Math.abs(mean(inCells.map(({ score }) => score)) - 0.5)).toBeLessThan(0.02);
  expect(share(curves.map(({ verdict }) => verdict === 'above'))).toBeLessThanOrEqual(0.05);
});

test('a probe that reads length is said to, and a planted signal is found within cells', () => {
  const drawn = byLengthAlone(600, 1);
  const reading = curveOf(drawn);
  expect(reading.points[0].low).toBeGreaterThan(0.6);
  expect(curveSentence('correctness', [reading])).toMatch(
    /^No better than knowing the length .*, and not clearly above chance within a cell/,
  );

  for (const { rows, labels } of drawn.items) rows[2][20] += labels.correctness;
  const knowing = curveOf(drawn);
  expect(knowing.points.map(({ withinCell }) => withinCell.low > 0.7)).toEqual([false, true, false]);
  expect([knowing.verdict, curveSentence('correctness', [knowing])]).toEqual([
    'above',
    expect.stringMatching(/^Better than knowing the length .*, and above chance within a cell/),
  ]);
});

test('a curve is below its baseline only if every layer is, and one lucky layer of many is not above it', () => {
  const curve = (...scores) => ({
    chance: 0.5,
    surface: 0.8,
    points: scores.map((score) => ({ score, low: score - 0.05, high: score + 0.05 })),
  });
  const verdicts = [curve(0.5, 0.7), curve(0.5, 0.78), curve(0.86), curve(0.86, ...new Array(30).fill(0.8)), curve()];
  expect(verdicts.map((own) => withVerdict(own).verdict)).toEqual(['below', 'level', 'above', 'unclear', undefined]);
});

test('a perfect or a constant score of 28 items has a wide interval', () => {
  const { items, source } = noiseItems(28, 1);
  items.forEach(({ rows, labels, confidence }, index) => {
    confidence.mean = labels.correctness = index % 2;
    rows[1].fill(0);
    rows[2].fill(labels.correctness);
  });
  const [constant, perfect] = curveOf({ items, source }).points;
  expect([constant.score, constant.high > 0.7, perfect.score, perfect.low < 0.85]).toEqual([0.5, true, 1, true]);
  const [[{ auc, gain }]] = fitTransfer([{ name: 'All', items }], source, 2).cells;
  expect([auc.score, auc.low < 0.85, gain.score, gain.high > 0.1]).toEqual([1, true, 0, true]);
});
