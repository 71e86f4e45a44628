import { Heap } from '../simd/heap';
import { groupResamples } from '../stats/bootstrap';
import { percentileInterval } from '../stats/intervals';
import { seededRandom } from '../stats/random';
import { integers } from '../stats/series';
import { METRICS, type Curve, type Observation, type Position, type Target } from './curve';
import { Features } from './features';
import { groupedFolds } from './folds';
import { heldOutPredictions } from './linear-model';
import { missingData, TARGET_RULES } from './targets';

/** Strong, since there are far more dimensions than items. It is fixed, so no score is tuned on its own data. */
export const PROBE_PENALTY = 100;
/** The baseline has few features, and shrinking them as hard would flatter the probe. */
export const SURFACE_PENALTY = 5;
const RESAMPLES = 400;
const HEAP_BYTES = 1e9;

/** Every fit uses this one, since a dropped WASM memory is freed late. */
let heap: Heap | undefined;

export function shuffledLabels(labels: number[]): number[] {
  return seededRandom('control').shuffled(labels);
}

/** One curve for each target. `layers` counts the blocks. Targets share the work of preparing each fold. */
export function fitCurves(
  observations: readonly Observation[],
  layers: number,
  position: Position,
  targets: readonly Target[],
): Curve[] {
  const groups = observations.map(({ group }) => group);
  const folds = groupedFolds(groups);
  const once = groups.map(() => 1);
  const curves = targets.map((target): Curve => {
    const missing = missingData(observations, target);
    return {
      target,
      position,
      metric: METRICS[target],
      n: observations.length,
      points: [],
      ...(missing && { missing }),
    };
  });
  const fits = curves
    .filter(({ missing }) => !missing)
    .map((curve) => {
      const labels = observations.map((observation) => observation.labels[curve.target]);
      return { curve, rules: TARGET_RULES[curve.target], labels, shuffled: shuffledLabels(labels) };
    });
  if (fits.length === 0) return curves;

  const resamples = groupResamples(groups, RESAMPLES, seededRandom('bootstrap'));
  const labellings = fits.flatMap(({ rules: { kind }, labels, shuffled }) => [
    { labels, kind },
    { labels: shuffled, kind },
  ]);
  const width = observations[0].activations[position].length / (layers + 1);
  (heap ??= new Heap(HEAP_BYTES)).clear();
  const features = new Features(heap, folds, width);
  for (const layer of integers(0, layers)) {
    features.load(
      observations.map(({ activations }) => activations[position].subarray(layer * width, (layer + 1) * width)),
    );
    const predictions = heldOutPredictions(features, labellings, PROBE_PENALTY);
    fits.forEach(({ curve, rules, labels, shuffled }, index) => {
      const score = rules.score(labels, predictions[2 * index], folds);
      const control = rules.score(shuffled, predictions[2 * index + 1], folds)(once);
      const interval = percentileInterval(resamples.map(score).filter(Number.isFinite));
      curve.points.push({ layer, score: score(once), ...interval, control });
    });
  }

  for (const { curve, rules, labels } of fits) {
    if (curve.points.some(({ score, control }) => Number.isNaN(score + control))) {
      Object.assign(curve, { points: [], missing: 'Needs a fold that holds both right and wrong answers.' });
      continue;
    }
    const scoreOf = (predictions: number[]) => rules.score(labels, predictions, folds)(once);
    const rows = rules.surface(observations);
    const known = new Features(heap, folds, rows[0].length);
    known.load(rows);
    const [surface] = heldOutPredictions(known, [{ labels, kind: rules.kind }], SURFACE_PENALTY);
    curve.chance = rules.chance(labels);
    curve.surface = scoreOf(surface);
    if (curve.target === 'correctness') {
      const [mean, min] = (['mean', 'min'] as const).map((key) =>
        scoreOf(observations.map(({ confidence }) => confidence[key])),
      );
      curve.confidence = { mean, min };
    }
  }
  return curves;
}
