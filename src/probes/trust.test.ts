import { expect, test } from 'vitest';
import { readFixture } from '../../e2e/support/fixtures';
import { noiseItems, SYNTHETIC_LAYERS, transferCase } from '../../e2e/support/observations';
import { seededRandom } from '../stats/random';
import { integers, mean, relativeError } from '../stats/series';
import { scoreLayers } from './fit-curves';
import { fitPathways } from './pathways';
import { storeBytes, TOKEN_POSITIONS } from './places';
import { Probes } from './probes';
import { ActivationStore, packCapture } from './store';
import { fitTransfer } from './transfer';

const halves = (items) =>
  [0, 1].map((half) => ({
    name: `Part ${half}`,
    items: items.slice((half * items.length) / 2, ((half + 1) * items.length) / 2),
  }));
const coverage = (estimates) => mean(estimates.map(({ low, high }) => Number(low <= 0.5 && high >= 0.5)));
const captureOf = (values, knockedOut = values) => {
  const token = { residual: values };
  return {
    ...Object.fromEntries(TOKEN_POSITIONS.map((position) => [position, token])),
    knockedOut: { residual: knockedOut },
  };
};

test('on pure noise, a curve’s interval covers 0.5 about 95% of the time', () => {
  const points = integers(1, 120).flatMap((seed) => {
    const { items, source } = noiseItems(120, seed, seed % 2 ? 0.5 : 0.25);
    return scoreLayers(items, source, ['correctness'])[0].points;
  });
  expect(coverage(points)).toBeGreaterThan(0.92);
  expect(coverage(points)).toBeLessThan(0.98);
  expect(mean(points.map(({ score }) => score))).toBeCloseTo(0.5, 1);
});

test('on pure noise, so do a matrix’s, on its diagonal and off it, and choosing the layer inflates nothing @slow', () => {
  const matrices = integers(1, 100).map((seed) => {
    const { items, source } = noiseItems(200, seed);
    return fitTransfer(halves(items), source, 'auto').cells;
  });
  for (const shift of [0, 1]) {
    const estimates = matrices.flatMap((cells) => cells.map((row, index) => row[(index + shift) % 2].auc));
    expect(coverage(estimates)).toBeGreaterThan(0.91);
    expect(coverage(estimates)).toBeLessThan(0.99);
    expect(Math.abs(mean(estimates.map(({ score }) => score)) - 0.5)).toBeLessThan(0.015);
  }
});

test('a planted signal is found at its layer alone, and carries over only where it points the same way', () => {
  const { items, source } = noiseItems(600, 1);
  items.forEach(({ rows, labels }, index) => (rows[2][index < 400 ? 0 : 1] += 1.2 * labels.correctness));
  const { points } = scoreLayers(items, source, ['correctness'])[0];
  expect(points.map(({ low }) => low > 0.5)).toEqual([false, true, false]);

  const parts = [0, 200, 400].map((start) => ({ name: String(start), items: items.slice(start, start + 200) }));
  const { cells, parts: fitted } = fitTransfer(parts, source, 'auto');
  expect(fitted.flatMap(({ layers }) => layers)).toEqual(new Array(15).fill(2));
  expect(cells.map((row) => row.map(({ auc }) => Number(auc.low > 0.75)))).toEqual([
    [1, 1, 0],
    [1, 1, 0],
    [0, 0, 1],
  ]);
  const { auc, gain, confidence } = cells[0][1];
  expect(Math.abs(confidence - 0.5)).toBeLessThan(0.1);
  expect(gain.score).toBeCloseTo(auc.score - confidence);
});

test('a label that leaks through a group that two parts share is not rewarded', () => {
  const { items, source } = noiseItems(120, 1);
  const grouped = items.map((item, index) => {
    const random = seededRandom('group', index % 30);
    const rows = item.rows.map((row) => row.map(() => random.float()));
    return { ...item, group: `g${index % 30}`, rows, labels: { ...item.labels, correctness: index % 2 } };
  });
  const ungrouped = grouped.map((item, index) => ({ ...item, group: String(index) }));
  const scores = (own) =>
    fitTransfer(halves(own), source, 1)
      .cells.flat()
      .map(({ auc }) => auc.score);
  expect(Math.max(...scores(grouped))).toBeLessThan(0.7);
  expect(Math.min(...scores(ungrouped))).toBeGreaterThan(0.85);
});

test.each([
  ['falls with length', (length) => (length < 5 ? 0.85 : 0.2)],
  ['is higher at even lengths', (length) => (length % 2 ? 0.2 : 0.85)],
])('a label that %s, and no more, shows no gain over the surface baseline', (_, chanceAt) => {
  const { items, source } = noiseItems(500, 2);
  const random = seededRandom('labels');
  for (const { labels, rows } of items) {
    labels.correctness = Number(random.float() < chanceAt(labels.length));
    for (const row of rows) row[labels.length] += 4;
  }
  const { points, surface } = scoreLayers(items, source, ['correctness'])[0];
  for (const { score, low } of points) {
    expect(score).toBeGreaterThan(0.75);
    expect(low).toBeLessThan(surface);
    expect(score - surface).toBeLessThan(0.03);
  }
});

test('from the 16-bit store, the matrix, its layers and the pathways match scikit-learn’s', () => {
  const expected = readFixture('references/transfer.json');
  const items = transferCase();
  const probes = new Probes();
  const shape = { layers: SYNTHETIC_LAYERS, width: 48 };
  probes.add(
    shape,
    items.map(({ ordinary, knockedOut }, index) => [
      index,
      packCapture(captureOf(ordinary, knockedOut), shape, ['residual']),
    ]),
  );
  const parts = [0, 1, 2].map((part) => ({ name: String(part), items: items.filter((item) => item.part === part) }));
  const within = (most) => (value) => expect.toSatisfy((actual) => Math.abs(actual - value) <= most);

  const transfer = probes.transfer(parts, { site: 'residual', position: 'last' }, 'auto');
  expect(transfer.parts.map(({ layers }) => layers)).toEqual(expected.layers);
  expect(transfer.cells.flat().map(({ auc }) => auc.score)).toEqual(expected.matrix.flat().map(within(0.01)));
  const { points } = probes.pathways(items, 'residual');
  expect(points.flatMap(({ question }) => [question.n, question.correct])).toEqual(
    expected.questionAnchored.flatMap(({ n, correct }) => [n, correct]).map(within(1)),
  );
});

test('the items whose signal knockout takes away are the Q-anchored ones', () => {
  const { items, source } = noiseItems(200, 3);
  for (const { rows, labels } of items) rows[2].fill(labels.correctness, 0, 24);
  const knockedOut = { ...source, rowOf: (item, layer) => item.rows[layer].slice().fill(0, 0, layer === 2 ? 24 : 0) };
  const [untouched, { question, answer }] = fitPathways(items, source, knockedOut).points;
  expect([untouched.question.n, untouched.answer.n, untouched.answer.shift]).toEqual([0, 200, 0]);
  expect([question.correct, answer.correct, question.n + answer.n]).toEqual([question.n, 0, 200]);
  expect(question.shift).toBeLessThan(-0.6);
});

test('a part with too few of a class empties its row and its column, and says why', () => {
  const { items, source } = noiseItems(120, 1);
  items.slice(60).forEach(({ labels }, index) => (labels.correctness = Number(index < 3)));
  const { cells } = fitTransfer([...halves(items), { name: 'Empty', items: [] }], source, 'auto');
  expect(cells.flat().map((cell) => Number('auc' in cell))).toEqual([1, 0, 0, 0, 0, 0, 0, 0, 0]);
  expect(cells[0][1].missing).toBe('Part 1: Needs 8 right and 8 wrong answers; there are 3 right and 57 wrong.');
});

test('the store keeps a shared token once, within its estimate, and values past float16’s range', () => {
  const shape = { layers: 1, width: 4 };
  const store = new ActivationStore();
  store.add(shape, [[0, packCapture(captureOf(Float32Array.of(0, 0, 0, 0, 1e6, -2e5, 3e4, 0)), shape, ['residual'])]]);
  expect(store.bytes).toBe((storeBytes(shape, ['residual'], 1) * 2) / 7);
  const { rowOf } = store.at({ site: 'residual', position: 'first' });
  expect([...rowOf({ index: 0 }, 0)]).toEqual([0, 0, 0, 0]);
  expect(relativeError(rowOf({ index: 0 }, 1), [1e6, -2e5, 3e4, 0])).toBeLessThan(3e-5);
  expect(() => store.at({ site: 'mlp', position: 'first' }).rowOf({ index: 0 }, 1)).toThrow(
    'did not keep the mlp site',
  );
});
