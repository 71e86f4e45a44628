import { foldAuc } from '../stats/scores';
import { argMax, integers } from '../stats/series';
import type { Labelled } from './curve';
import { clearedHeap, Features } from './features';
import { PROBE_PENALTY, type LayerRows } from './fit-curves';
import { EACH_FOLD, FOLDS } from './folds';
import { fitProbes, type Probe } from './linear-model';
import { labelsOf } from './targets';

export type LayerChoice = number | 'auto';

/** A correctness probe that never saw one fold, and the layer that it reads. */
export interface FoldProbe {
  layer: number;
  probe: Probe;
}

/** Few, since each is one more chance to pick noise, and fifteen more fits. */
const MAX_CANDIDATES = 8;
const FOLD_PAIRS = integers(0, FOLDS - 1).flatMap((a) => integers(a + 1, FOLDS - 1).map((b) => [a, b]));

export const probabilityOf = (logOdds: number) => 1 / (1 + Math.exp(-logOdds));

/** Evenly spaced, up to the last. The embedding is left out: it knows one token and nothing else. */
function candidateLayers(layers: number[]): number[] {
  const blocks = Math.max(...layers);
  const count = Math.min(MAX_CANDIDATES, blocks);
  return integers(1, count).map((step) => Math.round((step * blocks) / count));
}

/**
 * One probe for each fold. With "auto", a fold's layer is the best in a cross-validation of the other folds, so the
 * items that will score a probe have no part in choosing it.
 */
export function foldProbes<Item extends Labelled>(
  items: readonly Item[],
  folds: number[],
  source: LayerRows<Item>,
  choice: LayerChoice,
): FoldProbe[] {
  const layers = choice === 'auto' ? candidateLayers(source.layers) : [choice];
  const splits = layers.length > 1 ? [...EACH_FOLD, ...FOLD_PAIRS] : EACH_FOLD;
  const labels = labelsOf(items, 'correctness');
  const features = new Features(clearedHeap(), folds, source.rowOf(items[0], layers[0]).length, splits);

  const fitted = layers.map((layer) => {
    const rows = items.map((item) => source.rowOf(item, layer));
    features.load(rows);
    const probes = fitProbes(features, labels, PROBE_PENALTY);
    const innerScore = (outer: number) => {
      const without = EACH_FOLD.map(([inner]) =>
        splits.findIndex((split) => split.length > 1 && split.includes(outer) && split.includes(inner)),
      );
      const predictions = rows.map((row, item) => (folds[item] === outer ? 0 : probes[without[folds[item]]](row)));
      return foldAuc(labels, predictions, folds)(folds.map((fold) => Number(fold !== outer))) || 0;
    };
    return { layer, probes, scores: EACH_FOLD.map(([outer]) => (layers.length > 1 ? innerScore(outer) : 0)) };
  });
  return EACH_FOLD.map(([fold]) => {
    const { layer, probes } = fitted[argMax(fitted.map(({ scores }) => scores[fold]))];
    return { layer, probe: probes[fold] };
  });
}

/** Each item's log-odds of being right, by the probe that did not see its fold. */
export function heldOutLogOdds<Item>(
  probes: FoldProbe[],
  items: readonly Item[],
  folds: number[],
  source: LayerRows<Item>,
): number[] {
  return items.map((item, index) => {
    const { layer, probe } = probes[folds[index]];
    return probe(source.rowOf(item, layer));
  });
}
