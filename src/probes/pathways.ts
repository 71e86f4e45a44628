import { foldAuc } from '../stats/scores';
import { sum } from '../stats/series';
import type { Labelled } from './curve';
import { NO_MIXED_FOLD, type LayerRows } from './fit-curves';
import { foldProbes, heldOutLogOdds, probabilityOf } from './fold-probes';
import { groupedFolds } from './folds';
import { labelsOf, missingData } from './targets';

export interface Anchored {
  n: number;
  correct: number;
  /** The mean change that knockout makes to the probe's probability of a right answer. */
  shift: number;
}

export interface PathwayPoint {
  layer: number;
  /** The probe's own, without knockout. Near 0.5, a flip means little. */
  auc: number;
  /** The items whose verdict knockout flips, and the rest. */
  question: Anchored;
  answer: Anchored;
}

export interface Pathways {
  n: number;
  points: PathwayPoint[];
  missing?: string;
}

/** Each layer's probe is fitted on ordinary activations, and then reads the held-out items with and without knockout. */
export function fitPathways<Item extends Labelled>(
  items: readonly Item[],
  ordinary: LayerRows<Item>,
  knockedOut: LayerRows<Item>,
): Pathways {
  const { length: n } = items;
  const missing = missingData(items, 'correctness');
  if (missing) return { n, points: [], missing };
  const folds = groupedFolds(items.map(({ group }) => group));
  const labels = labelsOf(items, 'correctness');

  const pointAt = (layer: number): PathwayPoint => {
    const probes = foldProbes(items, folds, ordinary, layer);
    const before = heldOutLogOdds(probes, items, folds, ordinary);
    const after = heldOutLogOdds(probes, items, folds, knockedOut);
    const anchored = (flips: boolean): Anchored => {
      const members = [...items.keys()].filter((item) => (before[item] > 0 !== after[item] > 0) === flips);
      const shifts = members.map((item) => probabilityOf(after[item]) - probabilityOf(before[item]));
      const correct = sum(members.map((item) => labels[item]));
      return { n: members.length, correct, shift: sum(shifts) / Math.max(1, members.length) };
    };
    const auc = foldAuc(labels, before, folds)(items.map(() => 1));
    return { layer, auc, question: anchored(true), answer: anchored(false) };
  };
  // Knockout cannot reach the embedding.
  const points = ordinary.layers.filter((layer) => layer > 0).map(pointAt);
  return Number.isNaN(points[0].auc) ? { n, points: [], missing: NO_MIXED_FOLD } : { n, points };
}
