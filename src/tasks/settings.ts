import * as z from 'zod';
import { between, oneOf, onOrOff, wordOr, setting, type NameOf } from '../text/settings';
import { lengthsIn, REGIMES, type GridSettings, type LengthRange } from './grid';
import { ITEM_LIMITS } from './grid-task';
import { outlineSchema, OWN_NAME } from './own/outline';
import { adoptTask, TASK_NAMES, TASKS, type TaskName } from './registry';

/** Each task has a lower limit of its own. */
export const lengthSchema = z.int('must hold whole numbers from 0 up').min(0);

const range = z
  .tuple([lengthSchema, lengthSchema], 'must be a first and a last length')
  .refine(([first, last]) => first <= last, 'must go from short to long');

const TASK_RULE = `must be one of ${TASK_NAMES.join(', ')}, or a file of your own given with --task`;
export const taskNameSchema = z.string(TASK_RULE).refine((name) => TASK_NAMES.includes(name) || OWN_NAME.test(name));

/** The settings that an experiment and a training recipe share. Those with a default are absent from older files. */
export const taskSettingsShape = {
  task: setting(taskNameSchema, {
    label: 'Task',
    help: `${TASK_NAMES.join(', ')}; or your own module or question file.`,
    syntax: 'task',
  }),
  /** Of a user's own task: all that it takes to show its results. */
  ownTask: outlineSchema.optional(),
  seed: setting(between(0, Number.MAX_SAFE_INTEGER), {
    label: 'Seed',
    help: 'The same seed gives the same items.',
    group: 'items',
  }),
  types: setting(z.array(z.int('must hold whole numbers from 1 up').min(1), 'must list at least one type').min(1), {
    label: 'Types',
    help: 'Such as 1-7 or 2,4.',
    syntax: 'list',
  }),
  regime: setting(oneOf(REGIMES), {
    label: 'Regime',
    captions: {
      core: 'Core: all lengths',
      'short-to-long': 'Short to long: test the longest',
      'long-to-short': 'Long to short: test the shortest',
      custom: 'Custom seen lengths',
    },
  }),
  span: setting(z.union([z.literal('published'), range], 'must be "published" or a first and a last length'), {
    label: 'Lengths',
    help: 'Those that the regime splits, such as 0-8, or published.',
    syntax: 'range',
  }),
  heldOut: setting(between(1, ITEM_LIMITS.length), { label: 'Held-out lengths' }),
  seen: setting(range.default([1, 5]), {
    label: 'Seen lengths',
    help: 'Such as 1-5. It implies --regime custom.',
    syntax: 'range',
  }),
  baseSize: setting(wordOr('paper', 0, ITEM_LIMITS.distractors), {
    label: 'Distractors',
    help: 'Premises beside the proof.',
  }),
  scratchpad: setting(onOrOff.default(false), { label: 'Scratchpad: steps before the answer' }),
  prompt: setting(oneOf(['baseline', 'mind']), {
    label: 'Prompt',
    help: 'With mind, also written few-shot, solved examples come first.',
    aliases: { 'few-shot': 'mind' },
  }),
  studyCount: setting(between(1, ITEM_LIMITS.studyCount), { label: 'Study examples', help: 'In a mind prompt.' }),
};

export const taskSettingsSchema = z.object(taskSettingsShape);

export type TaskSettings = z.infer<typeof taskSettingsSchema>;

export const longestIn = (task: TaskName) => TASKS[task].longest ?? ITEM_LIMITS.length;

/** Throws unless the task has those types and lengths. An own task is known from then on. */
export function assertSuitsTask(settings: TaskSettings & Partial<Pick<GridSettings, 'lengths'>>, nameOf: NameOf): void {
  const { task, types, ownTask } = settings;
  adoptTask(settings);
  const { length: count } = TASKS[task].types;
  const name = ownTask?.title ?? task;
  if (types.some((type) => type > count)) throw new Error(`${nameOf('types')} must be from 1 to ${count} for ${name}.`);
  for (const setting of ['lengths', 'span', 'seen'] as const) {
    const lengths = settings[setting];
    if (Array.isArray(lengths) && lengths.some((length) => length > longestIn(task)))
      throw new Error(
        `${nameOf(setting)} must be ${setting === 'seen' ? '' : '"published" or '}lengths from 0 to ${longestIn(task)} for ${name}.`,
      );
  }
}

/** The lengths of a task that a range stands for. */
export function lengthsOfTask(task: TaskName, range: LengthRange): number[] {
  const lengths = TASKS[task].types.flatMap((type) => lengthsIn(range, type.lengths));
  return lengths.length > 0 ? [...new Set(lengths)].sort((a, b) => a - b) : [range[0]];
}

/** The lengths to test where none are listed: all that the regime spans. */
export function spannedLengths(task: TaskName, span: LengthRange | 'published'): number[] | 'published' {
  return span === 'published' ? span : lengthsOfTask(task, span);
}
