import { bootstrapped, type Estimate } from '../stats/bootstrap';
import { seededRandom } from '../stats/random';
import { foldAuc, lead } from '../stats/scores';
import { integers } from '../stats/series';
import type { Labelled } from './curve';
import { clearedHeap } from './features';
import {
  boundedScore,
  NO_MIXED_FOLD,
  resamplesOf,
  shuffledLabels,
  surfacePredictions,
  type LayerRows,
} from './fit-curves';
import { foldProbes, heldOutLogOdds, type LayerChoice } from './fold-probes';
import { FOLDS, groupedFolds } from './folds';
import { labelsOf, missingData } from './targets';

export const AUDIT_SCORES = [
  'probe',
  'surface',
  'confidence',
  'shuffled',
  'leaky',
  'sealed',
  'overSurface',
  'overConfidence',
] as const;
export type AuditScore = (typeof AUDIT_SCORES)[number];

/** AUCs, and the probe's lead over two of them. */
export type Audit = { n: number; scores: Record<AuditScore, Estimate> } | { missing: string };

/** Few items in many copies are easy to memorise, even for a narrow model. Several batches steady the figure. */
export const LEAK = { items: 40, copies: 10, batches: 8 };

/** The correctness probe beside what it must beat, and beside a mistake that makes noise look like a finding. */
export function auditProbe<Item extends Labelled>(items: readonly Item[], source: LayerRows<Item>): Audit {
  const missing = missingData(items, 'correctness');
  if (missing) return { missing };
  const labels = labelsOf(items, 'correctness');
  const folds = groupedFolds(items.map(({ group }) => group));
  const resamples = resamplesOf(items);
  const aucFor = (labels: number[]) => foldAuc(labels, heldOutFor(labels, items, folds, source, 'auto'), folds);
  const probe = aucFor(labels);
  const surface = foldAuc(labels, surfacePredictions(clearedHeap(), items, folds, 'correctness'), folds);
  const confidence = foldAuc(
    labels,
    items.map((item) => item.confidence.mean),
    folds,
  );
  const scores = {
    probe: boundedScore(probe, resamples, true),
    surface: boundedScore(surface, resamples, true),
    confidence: boundedScore(confidence, resamples, false),
    shuffled: boundedScore(aucFor(shuffledLabels(labels)), resamples, true),
    ...leakScores(items, source),
    overSurface: bootstrapped(lead(probe, surface), resamples, true),
    overConfidence: bootstrapped(lead(probe, confidence), resamples, true),
  };
  return Object.values(scores).some(({ score }) => Number.isNaN(score))
    ? { missing: NO_MIXED_FOLD }
    : { n: items.length, scores };
}

function heldOutFor<Item extends Labelled>(
  labels: number[],
  items: readonly Item[],
  folds: number[],
  source: LayerRows<Item>,
  layer: LayerChoice,
): number[] {
  const labelled = items.map((item, index) => ({ ...item, labels: { ...item.labels, correctness: labels[index] } }));
  return heldOutLogOdds(foldProbes(labelled, folds, source, layer), items, folds, source);
}

/** Coin tosses for labels, and each item several times. Leaky folds part an item's copies, and sealed ones do not. */
function leakScores<Item extends Labelled>(items: readonly Item[], source: LayerRows<Item>) {
  const count = Math.min(LEAK.batches, Math.max(1, Math.floor(items.length / LEAK.items)));
  const batches = integers(0, count - 1).map((batch) => {
    const inBatch = items.slice(batch * LEAK.items, (batch + 1) * LEAK.items);
    const tosses = seededRandom('leak', batch).shuffled(inBatch.map((_, index) => index % 2));
    return { copies: copied(inBatch), labels: copied(tosses), originals: copied([...inBatch.keys()]) };
  });
  const resamples = resamplesOf(batches.flatMap(({ copies }) => copies));
  const scoreOf = (isSealed: boolean) => {
    const fits = batches.map(({ copies, labels, originals }, batch) => {
      const folds = groupedFolds(originals.map((original, copy) => String(isSealed ? original : copy)));
      const predictions = heldOutFor(labels, copies, folds, source, Math.max(...source.layers));
      return { labels, predictions, folds: folds.map((fold) => batch * FOLDS + fold) };
    });
    const labels = fits.flatMap((fit) => fit.labels);
    const predictions = fits.flatMap((fit) => fit.predictions);
    const folds = fits.flatMap((fit) => fit.folds);
    return boundedScore(foldAuc(labels, predictions, folds), resamples, true);
  };
  return { leaky: scoreOf(false), sealed: scoreOf(true) };
}

const copied = <T>(values: readonly T[]) => integers(1, LEAK.copies).flatMap(() => values);
