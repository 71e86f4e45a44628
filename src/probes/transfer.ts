import { bootstrapped, type Estimate } from '../stats/bootstrap';
import { foldAuc, lead, type WeightedScore } from '../stats/scores';
import { argMax, sum } from '../stats/series';
import type { Labelled } from './curve';
import { boundedScore, NO_MIXED_FOLD, resamplesOf, surfacePredictions, type LayerRows } from './fit-curves';
import { clearedHeap } from './features';
import { foldProbes, heldOutLogOdds, probabilityOf, type LayerChoice } from './fold-probes';
import { groupedFolds } from './folds';
import { labelsOf, missingData } from './targets';

export interface FittedCell {
  auc: Estimate;
  /** The AUC of the model's mean log-probability on the same items, and the probe's less that. */
  confidence: number;
  gain: Estimate;
  /** The same for what shows outside the model: length, size and type. Earlier lab files lack them. */
  surface?: number;
  overSurface?: Estimate;
}

export type TransferCell = FittedCell | { missing: string };

/** A row and a column of the matrix. */
export interface TransferPart {
  name: string;
  right: number;
  wrong: number;
  /** What its probe reads, for each fold. Empty if it has none. */
  layers: number[];
}

export interface Transfer {
  parts: TransferPart[];
  /** By the part trained on, and then by the part tested on. */
  cells: TransferCell[][];
}

/** The best of the fitted baseline, and of length or size alone, which need no fitting and so do better on few items. */
function surfaceScore(items: readonly Labelled[], labels: number[], folds: number[]): WeightedScore {
  const sizes = [items.map((item) => item.labels.length), items.map((item) => item.promptTokens)];
  const rankings = [
    surfacePredictions(clearedHeap(), items, folds, 'correctness'),
    ...sizes,
    ...sizes.map((values) => values.map((value) => -value)),
  ];
  const scores = rankings.map((ranking) => foldAuc(labels, ranking, folds));
  return scores[argMax(scores.map((score) => score(items.map(() => 1))))];
}

/**
 * Correctness probes trained on each part and tested on each. Folds span all the parts, and an item is always scored
 * by a probe that left out its fold, so a group that two parts share never trains its own test.
 */
export function fitTransfer<Item extends Labelled>(
  named: { name: string; items: Item[] }[],
  source: LayerRows<Item>,
  layer: LayerChoice,
): Transfer {
  const allFolds = groupedFolds(named.flatMap(({ items }) => items.map(({ group }) => group)));
  const parts = named.map(({ name, items }) => {
    const folds = allFolds.splice(0, items.length);
    const labels = labelsOf(items, 'correctness');
    const missing = missingData(items, 'correctness') ?? (new Set(folds).size < 3 ? NO_MIXED_FOLD : undefined);
    const probes = missing ? [] : foldProbes(items, folds, source, layer);
    const confidences = items.map(({ confidence }) => confidence.mean);
    const baseline = foldAuc(labels, confidences, folds);
    const surface = missing ? baseline : surfaceScore(items, labels, folds);
    return {
      name,
      items,
      folds,
      labels,
      missing,
      probes,
      baseline,
      surface,
      resamples: missing ? [] : resamplesOf(items),
    };
  });

  const cellOf = (train: (typeof parts)[number], test: (typeof parts)[number]): TransferCell => {
    const lacking = [train, test].find(({ missing }) => missing);
    if (lacking) return { missing: `${lacking.name}: ${lacking.missing ?? ''}` };
    const { items, folds, labels, baseline, surface, resamples } = test;
    const score = foldAuc(labels, heldOutLogOdds(train.probes, items, folds, source), folds);
    const auc = boundedScore(score, resamples, train === test);
    if (Number.isNaN(auc.score)) return { missing: `${test.name}: ${NO_MIXED_FOLD}` };
    const gain = bootstrapped(lead(score, baseline), resamples, train === test);
    const overSurface = bootstrapped(lead(score, surface), resamples, true);
    const once = items.map(() => 1);
    return { auc, confidence: baseline(once), gain, surface: surface(once), overSurface };
  };
  return {
    parts: parts.map(({ name, labels, probes }) => ({
      name,
      right: sum(labels),
      wrong: labels.length - sum(labels),
      layers: probes.map((probe) => probe.layer),
    })),
    cells: parts.map((train) => parts.map((test) => cellOf(train, test))),
  };
}

/** For each item, the chance that it is right by a probe that never saw it; or what the items lack. */
export function fitVerdicts<Item extends Labelled>(
  items: readonly Item[],
  source: LayerRows<Item>,
  layer: LayerChoice,
): { verdicts: { probability: number; layer: number }[]; missing?: string } {
  const missing = missingData(items, 'correctness');
  if (missing) return { verdicts: [], missing };
  const folds = groupedFolds(items.map(({ group }) => group));
  const probes = foldProbes(items, folds, source, layer);
  const verdicts = heldOutLogOdds(probes, items, folds, source).map((logOdds, item) => ({
    probability: probabilityOf(logOdds),
    layer: probes[folds[item]].layer,
  }));
  return { verdicts };
}
