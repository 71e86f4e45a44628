import { mean } from '../stats/series';
import type { Labelled } from './curve';
import { clearedHeap, Features } from './features';
import { PROBE_PENALTY, type LayerRows } from './fit-curves';
import { probabilityOf } from './fold-probes';
import { groupedFolds } from './folds';
import { fitProbes } from './linear-model';
import { labelsOf, missingData } from './targets';

/** By layer, the chance that a new answer is right. `share` of the `n` answers that taught the probes were. */
export type Judgement = { n: number; share: number; probabilities: number[] } | { missing: string };

/** `rowAt` gives the new answer's activations. The items must not include it. */
export function judgeAnswer<Item extends Labelled>(
  items: readonly Item[],
  source: LayerRows<Item>,
  rowAt: (layer: number) => Float32Array,
): Judgement {
  const missing = missingData(items, 'correctness');
  if (missing) return { missing };
  const labels = labelsOf(items, 'correctness');
  const features = new Features(clearedHeap(), groupedFolds(items.map(({ group }) => group)), rowAt(0).length, [[]]);
  const probabilities = source.layers.map((layer) => {
    features.load(items.map((item) => source.rowOf(item, layer)));
    const [probe] = fitProbes(features, labels, PROBE_PENALTY);
    return probabilityOf(probe(rowAt(layer)));
  });
  return { n: items.length, share: mean(labels), probabilities };
}
