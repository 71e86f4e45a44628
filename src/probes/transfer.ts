import { bootstrapped, type Estimate } from '../stats/bootstrap';
import { foldAuc, lead } from '../stats/scores';
import { sum } from '../stats/series';
import type { Labelled } from './curve';
import { boundedScore, NO_MIXED_FOLD, resamplesOf, type LayerRows } from './fit-curves';
import { foldProbes, heldOutLogOdds, probabilityOf, type LayerChoice } from './fold-probes';
import { groupedFolds } from './folds';
import { labelsOf, missingData } from './targets';

/** `gain` is the probe's AUC less `confidence`, the AUC of the model's mean log-probability on the same items. */
export type TransferCell = { auc: Estimate; confidence: number; gain: Estimate } | { missing: string };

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
    const [folds, labels] = [allFolds.splice(0, items.length), labelsOf(items, 'correctness')];
    const missing = missingData(items, 'correctness') ?? (new Set(folds).size < 3 ? NO_MIXED_FOLD : undefined);
    const probes = missing ? [] : foldProbes(items, folds, source, layer);
    const confidences = items.map(({ confidence }) => confidence.mean);
    const baseline = foldAuc(labels, confidences, folds);
    return { name, items, folds, labels, missing, probes, baseline, resamples: missing ? [] : resamplesOf(items) };
  });

  const cellOf = (train: (typeof parts)[number], test: (typeof parts)[number]): TransferCell => {
    const lacking = [train, test].find(({ missing }) => missing);
    if (lacking) return { missing: `${lacking.name}: ${lacking.missing ?? ''}` };
    const { items, folds, labels, baseline, resamples } = test;
    const score = foldAuc(labels, heldOutLogOdds(train.probes, items, folds, source), folds);
    const auc = boundedScore(score, resamples, train === test);
    if (Number.isNaN(auc.score)) return { missing: `${test.name}: ${NO_MIXED_FOLD}` };
    const gain = bootstrapped(lead(score, baseline), resamples, train === test);
    return { auc, confidence: baseline(resamples[0].map(() => 1)), gain };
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
