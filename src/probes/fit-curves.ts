import type { Heap } from '../compute/simd/heap';
import { bootstrapped, groupResamples } from '../stats/bootstrap';
import { seededRandom } from '../stats/random';
import { foldAuc, type WeightedScore } from '../stats/scores';
import { integers } from '../stats/series';
import {
  METRICS,
  type Curve,
  type Labelled,
  type LabTarget,
  type LayerScores,
  type Observation,
  type Position,
  type Target,
} from './curve';
import { clearedHeap, Features } from './features';
import { groupedFolds } from './folds';
import { heldOutPredictions } from './linear-model';
import { cellOf, labelsOf, missingData, TARGET_RULES } from './targets';

/** Strong, since there are far more dimensions than items. It is fixed, so no score is tuned on its own data. */
export const PROBE_PENALTY = 100;
/** The baseline has few features, and shrinking them as hard would flatter the probe. */
export const SURFACE_PENALTY = 5;
export const NO_MIXED_FOLD = 'Needs a fold that holds both right and wrong answers.';
const RESAMPLES = 400;

/** Where the items' activations are. */
export interface LayerRows<Item> {
  layers: number[];
  rowOf(item: Item, layer: number): Float32Array;
}

export function shuffledLabels(labels: number[]): number[] {
  return seededRandom('control').shuffled(labels);
}

export function resamplesOf(items: readonly Labelled[]): Uint16Array[] {
  const groups = items.map(({ group }) => group);
  return groupResamples(groups, RESAMPLES, seededRandom('bootstrap'));
}

/** No metric goes past 1, and only R² under 0. */
export function boundedScore(score: WeightedScore, resamples: Uint16Array[], isCrossValidated: boolean, least = 0) {
  const { low, high, ...rest } = bootstrapped(score, resamples, isCrossValidated);
  return { ...rest, low: Math.max(least, low), high: Math.min(1, high) };
}

type Activated = Pick<Observation, 'activations'>;

/** `layers` counts the blocks. */
function rowsAt(layers: number, position: Position): LayerRows<Activated> {
  const rowOf = ({ activations }: Activated, layer: number) => {
    const width = activations[position].length / (layers + 1);
    return activations[position].subarray(layer * width, (layer + 1) * width);
  };
  return { layers: integers(0, layers), rowOf };
}

/** Held-out predictions from what shows outside the model. */
export function surfacePredictions(
  heap: Heap,
  items: readonly Labelled[],
  folds: number[],
  target: LabTarget,
): number[] {
  const rules = TARGET_RULES[target];
  const rows = rules.surface(items);
  const known = new Features(heap, folds, rows[0].length);
  known.load(rows);
  return heldOutPredictions(known, [{ labels: labelsOf(items, target), kind: rules.kind }], SURFACE_PENALTY)[0];
}

/** One curve for each target. */
export function fitCurves(
  observations: readonly Observation[],
  layers: number,
  position: Position,
  targets: readonly Target[],
): Curve[] {
  return scoreLayers<Observation>(observations, rowsAt(layers, position), targets).map((scores, index) => ({
    target: targets[index],
    position,
    ...scores,
  }));
}

/** Targets share the work of preparing each fold. */
export function scoreLayers<Item extends Labelled>(
  items: readonly Item[],
  source: LayerRows<Item>,
  targets: readonly LabTarget[],
): LayerScores[] {
  const folds = groupedFolds(items.map(({ group }) => group));
  const once = items.map(() => 1);
  const curves = targets.map((target): LayerScores => {
    const missing = missingData(items, target);
    return { metric: METRICS[target], n: items.length, points: [], ...(missing && { missing }) };
  });
  const fits = targets
    .map((target, index) => {
      const labels = labelsOf(items, target);
      return { target, curve: curves[index], rules: TARGET_RULES[target], labels, shuffled: shuffledLabels(labels) };
    })
    .filter(({ curve }) => !curve.missing);
  if (fits.length === 0) return curves;

  const resamples = resamplesOf(items);
  const labellings = fits.flatMap(({ rules: { kind }, labels, shuffled }) => [
    { labels, kind },
    { labels: shuffled, kind },
  ]);
  // Pairs from two folds would be scored by two probes, each of which has learnt the other item's label.
  const foldsAndCells = items.map((item, index) => `${folds[index]} ${cellOf(item)}`);
  const heap = clearedHeap();
  const features = new Features(heap, folds, source.rowOf(items[0], source.layers[0]).length);
  for (const layer of source.layers) {
    features.load(items.map((item) => source.rowOf(item, layer)));
    const predictions = heldOutPredictions(features, labellings, PROBE_PENALTY);
    fits.forEach(({ curve, rules, labels, shuffled }, index) => {
      const score = rules.score(labels, predictions[2 * index], folds);
      const control = rules.score(shuffled, predictions[2 * index + 1], folds)(once);
      const least = curve.metric === 'r2' ? -Infinity : 0;
      const inCells = curve.metric === 'auc' ? foldAuc(labels, predictions[2 * index], foldsAndCells) : undefined;
      const withinCell = inCells?.size ? { withinCell: boundedScore(inCells, resamples, true) } : {};
      curve.points.push({ layer, ...boundedScore(score, resamples, true, least), control, ...withinCell });
    });
  }

  for (const { target, curve, rules, labels } of fits) {
    if (curve.points.some(({ score, control }) => Number.isNaN(score + control))) {
      Object.assign(curve, { points: [], missing: NO_MIXED_FOLD });
      continue;
    }
    const scoreOf = (predictions: number[]) => rules.score(labels, predictions, folds)(once);
    curve.chance = rules.chance(labels);
    curve.surface = scoreOf(surfacePredictions(heap, items, folds, target));
    if (target === 'correctness') {
      const mean = scoreOf(items.map(({ confidence }) => confidence.mean));
      const min = scoreOf(items.map(({ confidence }) => confidence.min));
      curve.confidence = { mean, min };
    }
  }
  return curves;
}
