import { groupResamples } from '../stats/bootstrap';
import { percentileInterval } from '../stats/intervals';
import { seededRandom } from '../stats/random';
import { integers } from '../stats/series';
import { METRICS, type Curve, type Observation, type Position, type Target } from './curve';
import { inTrainingSpan, standardised } from './features';
import { FOLDS, groupedFolds } from './folds';
import { fitAndPredict, type LabelKind } from './linear-model';
import { missingData, TARGET_RULES } from './targets';

/** Strong, since there are far more dimensions than items. It is fixed, so no score is tuned on its own data. */
export const PROBE_PENALTY = 100;
/** The baseline has few features, and shrinking them as hard would flatter the probe. */
export const SURFACE_PENALTY = 5;
const RESAMPLES = 400;

interface Labelling {
  labels: number[];
  kind: LabelKind;
}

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
  for (const layer of integers(0, layers)) {
    const rows = observations.map(({ activations }) => {
      const width = activations[position].length / (layers + 1);
      return activations[position].subarray(layer * width, (layer + 1) * width);
    });
    const predictions = heldOutPredictions(rows, folds, labellings, PROBE_PENALTY);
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
    const [surface] = heldOutPredictions(
      rules.surface(observations),
      folds,
      [{ labels, kind: rules.kind }],
      SURFACE_PENALTY,
    );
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

/** For each labelling, every item's prediction by the model that did not see its fold. */
function heldOutPredictions(
  rows: ArrayLike<number>[],
  folds: number[],
  labellings: Labelling[],
  penalty: number,
): number[][] {
  const predictions = labellings.map(() => new Array<number>(rows.length));
  for (let fold = 0; fold < FOLDS; fold++) {
    const train = [...rows.keys()].filter((item) => folds[item] !== fold);
    const test = [...rows.keys()].filter((item) => folds[item] === fold);
    const scaled = standardised(
      [...train, ...test].map((item) => rows[item]),
      train.length,
    );
    const features = train.length < scaled.columns ? inTrainingSpan(scaled, train.length) : scaled;
    labellings.forEach(({ labels, kind }, index) => {
      const predicted = fitAndPredict(
        features,
        train.map((item) => labels[item]),
        kind,
        penalty,
      );
      test.forEach((item, row) => (predictions[index][item] = predicted[row]));
    });
  }
  return predictions;
}
