// One answer's score under every ablation, or under every patch from a like prompt.
import type { Passage, Variant } from '../../inference/sweep';
import { integers, sharedStart } from '../../stats/series';
import type { RunSpec } from '../../experiments/spec';
import { ablations, type Workbench } from './prepare';

/** By row and column, the log-probability of the answer. A cell is null until it is known, or where it has no edit. */
export interface SweepMap {
  unedited: number;
  /** The score that a whole patch would restore. */
  donor?: number;
  scores: (number | null)[][];
}

type Plan = (Variant | undefined)[][];

/** Each call takes about a second of a small model, so that the map fills in and a stop is heard. */
const TOKENS_A_CALL = 400;

async function sweep(
  bench: Workbench,
  plan: Plan,
  passages: [Passage, Passage?],
  onMap: (map: SweepMap) => void,
): Promise<void> {
  const [unedited, donor] = await bench.engine.beginSweep(...passages);
  const scores: SweepMap['scores'] = plan.map((row) => row.map(() => null));
  const cells = plan.flatMap((variants, row) =>
    variants.flatMap((variant, column) => (variant ? [{ variant, row, column }] : [])),
  );
  const total = cells.length;
  const each = Math.ceil(TOKENS_A_CALL / passages[0].tokens.length);
  while (cells.length > 0 && !bench.isCancelled?.()) {
    const some = cells.splice(0, each);
    const found = await bench.engine.scoreVariants(some.map(({ variant }) => variant));
    some.forEach(({ row, column }, place) => (scores[row][column] = found[place]));
    onMap({ unedited, donor, scores: structuredClone(scores) });
    bench.onProgress?.(total - cells.length, total);
  }
}

/** A row for each layer: its heads, and then its MLP. */
export async function sweepAblations(
  bench: Workbench,
  spec: RunSpec,
  passage: Passage,
  onMap: (map: SweepMap) => void,
): Promise<void> {
  const { layers, heads } = bench.info;
  const plan: Plan = [];
  for (const layer of integers(1, layers))
    plan.push(await ablations(bench, spec, [...integers(1, heads).map((head) => ({ layer, head })), { layer }]));
  return sweep(bench, plan, [passage], onMap);
}

/**
 * The patch of a changed passage's token, from the original's. They are aligned at their ends. Before their first
 * difference they are the same, so there is nothing to patch.
 */
export function patchAt(layer: number, position: number, changed: Passage, original: Passage): Variant | undefined {
  const first = sharedStart(changed.tokens, original.tokens);
  const donor = position + original.answerStart - changed.answerStart;
  if (Math.min(position, donor) < first) return undefined;
  return {
    name: `patch ${layer} ${position}`,
    site: 'residual',
    layer,
    clears: true,
    from: position,
    to: position,
    donor,
  };
}

/** A row for each layer from the embedding, and a column for each token but the last. */
export function patchPlan(layers: number, changed: Passage, original: Passage): Plan {
  return integers(0, layers).map((layer) =>
    integers(0, changed.tokens.length - 2).map((position) => patchAt(layer, position, changed, original)),
  );
}

export function sweepPatches(
  bench: Workbench,
  changed: Passage,
  original: Passage,
  onMap: (map: SweepMap) => void,
): Promise<void> {
  return sweep(bench, patchPlan(bench.info.layers, changed, original), [changed, original], onMap);
}

/** The text with one word changed to the other's: the last in which they differ. */
export function twinOf(text: string, other: string): string {
  const words = (text.match(/\p{L}+\d*|[^]/gu) ?? []).reverse();
  const others = (other.match(/\p{L}+\d*|[^]/gu) ?? []).reverse();
  const place = sharedStart(words, others);
  return (place < Math.min(words.length, others.length) ? words.with(place, others[place]) : words).reverse().join('');
}
