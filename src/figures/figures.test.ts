import { expect, test } from 'vitest';
import { presetExperiment } from '../runs/grid/presets';
import { trainedSpec } from '../runs/grid/trained';
import { TASKS } from '../tasks/registry';
import { starterRecipe } from '../training/starters';
import { curveFigure } from './curves';
import { heatmapFigure } from './heatmap';

const experiment = { ...presetExperiment(), model: 'owner/<b>Tiny', prompt: 'mind', types: [2, 6], lengths: [0, 1] };
let asked = 0;
const result = (type, length, correct) => ({
  hypothesis: String(asked++),
  type,
  length,
  correct,
  f1: 0.5,
  chance: 0.25,
  solvingRules: correct ? ['names-term'] : [],
});
const results = [
  result(2, 1, true),
  result(6, 0, false),
  ...[true, true, true, false].map((correct) => result(6, 1, correct)),
];
const size = { width: 700, height: 500 };
const heatmapOf = (settings, ...bySeed) => heatmapFigure({ spec: { experiment: settings } }, bySeed, size);
const trace = ({ data }, name) => data.find((candidate) => candidate.name === name);

test('a seed that has not reached a length is left out of that length’s spread', () => {
  const figure = heatmapOf({ ...experiment, types: [6] }, [result(6, 1, false)], results.slice(1));
  expect(trace(figure, 'Model').text).toEqual([
    expect.stringContaining('Wilson'),
    expect.stringContaining('By seed: 0%, 75%'),
  ]);
  expect(JSON.stringify(figure.grid)).not.toContain('NaN');
});

test('the heatmap has accuracy in each cell, and leaves impossible cells blank', () => {
  const figure = heatmapOf(experiment, results);
  expect(trace(figure, 'accuracy').z).toEqual([
    [null, 100],
    [0, 75],
  ]);
  expect(trace(figure, 'labels').text).toEqual(['100', '0', '75']);
  expect(trace(heatmapOf(experiment, []), 'waiting').z).toEqual([
    [null, 0],
    [0, 0],
  ]);
  // Only one type has length 0, so that type's own line leads there.
  expect(
    ['Model', TASKS[experiment.task].types[5].name, 'Rule: names a term'].map((name) => trace(figure, name).y),
  ).toEqual([[80], [0, 75], [0, 80]]);
});

test('uncertainty shows on hover and without it', () => {
  const figure = heatmapOf(experiment, results);
  expect(figure.grid.cells[1][1].hover).toMatch(/3 of n = 4<br>95% Wilson interval: 30% to 95%<br>Chance: 25%/);
  const [few, more] = trace(figure, 'veil').z[1];
  expect(few).toBeGreaterThan(more);
});

test('the title names prompt, regime and model, as text', () => {
  expect(heatmapOf(experiment, []).layout.title.text).toBe('MIND · core · &lt;b&gt;Tiny');
});

test('seen cells are outlined', () => {
  const split = { ...experiment, regime: 'short-to-long', span: [0, 3], lengths: [1, 2, 3], includeSeen: true };
  expect(heatmapOf(split, []).layout.shapes.map(({ x0, x1 }) => (x0 + x1) / 2)).toEqual([1, 1]);
});

test('a curve comes with everything that it must beat, and too little data draws no line', () => {
  const points = [0, 1].map((layer) => ({ layer, score: 0.8, low: 0.7, high: 0.9, control: 0.5 }));
  const curve = { n: 40, points, chance: 0.5, surface: 0.6, confidence: { mean: 0.55, min: 0.1 } };
  const figure = curveFigure('Title', 'correctness', 1, [curve], size);
  const unfolded = curveFigure('Title', 'correctness', 1, [curve], { ...size, isUnfolded: true });
  expect(unfolded.data.map(({ y }) => y[0])).toEqual([0.9, 0.5, 0.5, 0.6, 0.55, 0.1, 0.8]);
  // The shuffled labels are at chance, and both confidences under the surface baseline.
  expect(figure.data.map(({ y }) => y[0])).toEqual([0.9, 0.5, 0.6, 0.8]);
  expect(figure.layout.annotations.at(-1).text).toBe(
    'Better than knowing the length and type (at best 0.80, against 0.60).',
  );
  expect(figure.layout.yaxis.range[0]).toBeLessThan(0.1);
  expect(curveFigure('Title', 'correctness', 1, [{ n: 3, points: [] }], size).data).toEqual([]);
});

test('several seeds show their mean, in a band that holds their range and is never closed', () => {
  const figure = heatmapOf(
    experiment,
    results,
    results.map((own) => ({ ...own, correct: false })),
  );
  expect(trace(figure, 'accuracy').z[1][1]).toBe(37.5);
  expect(figure.grid.cells[1][1].hover).toContain('By seed: 75%, 0%');
  expect(figure.data.find(({ fillcolor }) => fillcolor).y).toEqual([80, 0]);

  const curveAt = (score) => ({ n: 40, points: [{ layer: 0, score, low: score - 0.1, high: score, control: 0.5 }] });
  const { data } = curveFigure('Title', 'type', 1, [curveAt(0.5), curveAt(1)], size);
  expect([data[0].y, data.at(-1).y]).toEqual([[1, 0.5], [0.75]]);
});

test('a trained cell that is too small for test items of its own says so', () => {
  const figure = heatmapFigure(
    { spec: trainedSpec(starterRecipe()) },
    [[result(1, 1, true), result(1, 2, true)]],
    size,
  );
  expect(trace(figure, 'labels').text.slice(0, 3)).toEqual(['100<sup>*</sup>', '100', '']);
  expect(figure.grid.cells[0][0].hover).toContain('Too few questions');
});
