import { bootstrapped, type Estimate } from '../stats/bootstrap';
import { seededRandom } from '../stats/random';
import { foldAuc, type WeightedScore } from '../stats/scores';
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
import { groupedFolds } from './folds';
import { foldProbes, heldOutLogOdds } from './fold-probes';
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

/** Few items in many copies are easy to memorise, even for a narrow model. */
export const LEAK = { items: 40, copies: 10 };

/** The correctness probe beside what it must beat, and beside a mistake that makes noise look like a finding. */
export function auditProbe<Item extends Labelled>(items: readonly Item[], source: LayerRows<Item>): Audit {
  const missing = missingData(items, 'correctness');
  if (missing) return { missing };
  const labels = labelsOf(items, 'correctness');
  const folds = groupedFolds(items.map(({ group }) => group));
  const resamples = resamplesOf(items);
  const probe = heldOutAuc(items, labels, folds, source);
  const surface = foldAuc(labels, surfacePredictions(clearedHeap(), items, folds, 'correctness'), folds);
  const confidence = foldAuc(
    labels,
    items.map((item) => item.confidence.mean),
    folds,
  );
  const lead = (rival: WeightedScore) => bootstrapped((weights) => probe(weights) - rival(weights), resamples, true);
  const scores = {
    probe: boundedScore(probe, resamples, true),
    surface: boundedScore(surface, resamples, true),
    confidence: boundedScore(confidence, resamples, false),
    shuffled: boundedScore(heldOutAuc(items, shuffledLabels(labels), folds, source), resamples, true),
    ...leakScores(items.slice(0, LEAK.items), source),
    overSurface: lead(surface),
    overConfidence: lead(confidence),
  };
  return Object.values(scores).some(({ score }) => Number.isNaN(score))
    ? { missing: NO_MIXED_FOLD }
    : { n: items.length, scores };
}

function heldOutAuc<Item extends Labelled>(
  items: readonly Item[],
  labels: number[],
  folds: number[],
  source: LayerRows<Item>,
): WeightedScore {
  const labelled = items.map((item, index) => ({ ...item, labels: { ...item.labels, correctness: labels[index] } }));
  return foldAuc(labels, heldOutLogOdds(foldProbes(labelled, folds, source, 'auto'), items, folds, source), folds);
}

/** Coin tosses for labels, and each item several times. Leaky folds part an item's copies, and sealed ones do not. */
function leakScores<Item extends Labelled>(items: readonly Item[], source: LayerRows<Item>) {
  const tosses = seededRandom('leak').shuffled(items.map((_, index) => index % 2));
  const [copies, labels] = [repeated(items), repeated(tosses)];
  const resamples = resamplesOf(copies);
  const scoreBy = (groups: string[]) =>
    boundedScore(heldOutAuc(copies, labels, groupedFolds(groups), source), resamples, true);
  return { leaky: scoreBy(copies.map((_, index) => String(index))), sealed: scoreBy(copies.map(({ group }) => group)) };
}

const repeated = <T>(values: readonly T[]) => integers(1, LEAK.copies).flatMap(() => values);
