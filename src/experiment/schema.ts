import * as z from 'zod';
import { BACKEND_CHOICES } from '../engine/backend';
import { BIT_WIDTHS } from '../engine/model/matrix';
import { POSITIONS } from '../probes/curve';
import { gridCells, REGIMES, type GridCell } from '../tasks/grid';
import { MAX_PAPER_LENGTH } from '../tasks/premise-selection/paper-base';
import { LAYOUTS } from '../tasks/premise-selection/prompt';
import { TERM_STYLES } from '../tasks/premise-selection/terms';
import { INFERENCE_TYPES } from '../tasks/premise-selection/types';

export const LIMITS = {
  length: 40,
  perCell: 10_000,
  distractors: 60,
  studyCount: 8,
  maxTokens: 2048,
  instructions: 20_000,
};

const between = (low: number, high: number, orElse = '') =>
  z.int(`must be ${orElse}a whole number from ${low} to ${high}`).min(low).max(high);
const oneOf = <const T extends string | number>(values: readonly T[]) =>
  z.literal(values, `must be ${values.length > 1 ? 'one of ' : ''}${values.join(', ')}`);
const wordOr = <const Word extends string>(word: Word, low: number, high: number) =>
  z.union(
    [z.literal(word), between(low, high, `"${word}" or `)],
    `must be "${word}" or a whole number from ${low} to ${high}`,
  );
const length = between(0, LIMITS.length);

/** Everything that decides a run's results. */
export const experimentSchema = z.strictObject({
  version: z.literal(1, 'must be 1; a later one needs a later Lengthwise'),
  task: oneOf(['premise-selection']),
  model: z.string('must be a Hub id or a folder').trim().min(1),
  bits: oneOf(BIT_WIDTHS),
  backend: oneOf(BACKEND_CHOICES),
  seed: between(0, Number.MAX_SAFE_INTEGER),
  perCell: between(1, LIMITS.perCell),
  types: z.array(between(1, INFERENCE_TYPES.length), 'must list at least one type').min(1),
  lengths: z.union(
    [z.literal('published'), z.array(length, 'must list at least one length').min(1)],
    `must be "published" or lengths from 0 to ${LIMITS.length}`,
  ),
  regime: oneOf(REGIMES),
  span: z.union(
    [
      z.literal('published'),
      z.tuple([length, length]).refine(([first, last]) => first <= last, 'must go from short to long'),
    ],
    'must be "published" or a first and a last length',
  ),
  heldOut: between(1, LIMITS.length),
  includeSeen: z.boolean('must be true or false'),
  baseSize: wordOr('paper', 0, LIMITS.distractors),
  terms: oneOf(TERM_STYLES),
  prompt: oneOf(['baseline', 'mind']),
  studyCount: between(1, LIMITS.studyCount),
  alignment: oneOf(['disaligned', 'aligned']),
  layout: oneOf(LAYOUTS),
  instructions: z.string(`must be text of at most ${LIMITS.instructions} characters`).max(LIMITS.instructions),
  answerMode: oneOf(['constrained', 'free']),
  maxTokens: wordOr('auto', 1, LIMITS.maxTokens),
  position: oneOf(POSITIONS),
});
export type Experiment = z.infer<typeof experimentSchema>;

export function experimentCells(experiment: Experiment): GridCell[] {
  return gridCells(INFERENCE_TYPES, experiment);
}

/** Throws one sentence on the first thing wrong. `nameOf` gives a setting the name that the user knows it by. */
export function parseExperiment(settings: unknown, nameOf = (key: string) => key): Experiment {
  const parsed = experimentSchema.safeParse(settings);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    if (issue.code === 'unrecognized_keys') throw new Error(`An experiment has no setting "${issue.keys[0]}".`);
    throw new Error(`${nameOf(String(issue.path[0] ?? 'An experiment'))} ${issue.message}.`);
  }
  const cells = experimentCells(parsed.data);
  if (parsed.data.baseSize === 'paper' && cells.some((cell) => cell.length > MAX_PAPER_LENGTH)) {
    throw new Error(
      `Paper-size bases hold lengths up to ${MAX_PAPER_LENGTH}. For longer proofs, give a number of distractors.`,
    );
  }
  return parsed.data;
}
