import * as z from 'zod';
import { between, oneOf, onOrOff, wordOr, type NameOf } from '../text/settings';
import { REGIMES } from './grid';
import { ITEM_LIMITS } from './grid-task';
import { TASK_NAMES, TASKS, type TaskName } from './registry';

export const lengthSchema = between(0, ITEM_LIMITS.length);
const range = z
  .tuple([lengthSchema, lengthSchema], 'must be a first and a last length')
  .refine(([first, last]) => first <= last, 'must go from short to long');
const mostTypes = Math.max(...Object.values(TASKS).map(({ types }) => types.length));

/** The settings that an experiment and a training recipe share. Those with a default are absent from older files. */
export const taskSettingsShape = {
  task: oneOf(TASK_NAMES),
  seed: between(0, Number.MAX_SAFE_INTEGER),
  types: z.array(between(1, mostTypes), 'must list at least one type').min(1),
  regime: oneOf(REGIMES),
  span: z.union([z.literal('published'), range], 'must be "published" or a first and a last length'),
  heldOut: between(1, ITEM_LIMITS.length),
  seen: range.default([1, 5]),
  baseSize: wordOr('paper', 0, ITEM_LIMITS.distractors),
  scratchpad: onOrOff.default(false),
  prompt: oneOf(['baseline', 'mind']),
  studyCount: between(1, ITEM_LIMITS.studyCount),
};

export const taskSettingsSchema = z.object(taskSettingsShape);
export type TaskSettings = z.infer<typeof taskSettingsSchema>;

export function assertTypesExist({ task, types }: { task: TaskName; types: number[] }, nameOf: NameOf): void {
  const { length: count } = TASKS[task].types;
  if (types.some((type) => type > count)) throw new Error(`${nameOf('types')} must be from 1 to ${count} for ${task}.`);
}
