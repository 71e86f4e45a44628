import { groupBy } from '../stats/series';
import { cellKey } from '../tasks/grid';
import type { ItemSet } from '../tasks/premise-selection/item-set';
import { DEFAULT_TASK, TASKS, taskSetting, type TaskName } from '../tasks/registry';
import { LISTED_MODELS } from './models/listed';
import { experimentSchema, LIMITS, type Experiment } from './experiment';

export const DEFAULT_BITS = 8;

/** The settings that a preset leaves alone. */
const RUN_DEFAULTS = {
  version: 1,
  model: LISTED_MODELS[0].id,
  adapter: '',
  bits: DEFAULT_BITS,
  backend: 'auto',
  seed: 1,
  extra: 0,
  itemSet: '',
  position: 'answer',
} as const;

const USUAL = {
  perCell: 10,
  lengths: 'published',
  regime: 'core',
  span: 'published',
  heldOut: 5,
  seen: [1, 5],
  includeSeen: false,
  baseSize: 'paper',
  terms: 'pseudowords',
  scratchpad: false,
  prompt: 'baseline',
  studyCount: 3,
  alignment: 'disaligned',
  layout: 'auto',
  answerMode: 'free',
  choices: 4,
  maxTokens: 'auto',
} satisfies Partial<Experiment>;

/** A name that the task has no preset for gives its first. */
export function presetSettings(task: TaskName, name = ''): Omit<Experiment, keyof typeof RUN_DEFAULTS> {
  const { presets, types } = TASKS[task];
  const { settings } = Object.hasOwn(presets, name) ? presets[name] : Object.values(presets)[0];
  const usual = { ...USUAL, ...taskSetting(task), types: types.map(({ type }) => type), ...settings };
  return structuredClone({ ...usual, instructions: stockInstructions(usual) });
}

/** For a pretrained model. */
export function taskExperiment(task: TaskName, preset?: string): Experiment {
  return { ...RUN_DEFAULTS, ...presetSettings(task, preset) };
}

export function presetExperiment(name?: string): Experiment {
  return taskExperiment(DEFAULT_TASK, name);
}

/** Another task's preset, on the same model. */
export function withTask(experiment: Experiment, task: TaskName): Experiment {
  const { model, adapter, endpoint, bits, backend, seed, position } = experiment;
  const preset = { ...taskExperiment(task), model, adapter, bits, backend, seed, position };
  return endpoint === undefined ? preset : { ...preset, endpoint, answerMode: 'free' };
}

export function withLayout(experiment: Experiment, layout: Experiment['layout']): Experiment {
  return overPreset(experiment, { layout }) as Experiment;
}

/** The settings that ask every item of the set. */
export function withItemSet(experiment: Experiment, { name, items }: ItemSet): Experiment {
  const distinct = (key: 'type' | 'length') => [...new Set(items.map((item) => item[key]))].sort((a, b) => a - b);
  const lengths = distinct('length');
  const fullest = Math.max(...[...groupBy(items, cellKey).values()].map(({ length }) => length));
  const span: [number, number] = [lengths[0], lengths[lengths.length - 1]];
  const grid = { types: distinct('type'), lengths, span, perCell: Math.min(LIMITS.perCell, fullest) };
  const prompt = items.every(({ study }) => study) ? 'mind' : 'baseline';
  return {
    ...withTask(experiment, DEFAULT_TASK),
    ...presetSettings(DEFAULT_TASK, 'paper'),
    ...grid,
    prompt,
    itemSet: name,
  };
}

export function stockInstructions(experiment: Pick<Experiment, 'task' | 'layout' | 'scratchpad'>): string {
  return TASKS[experiment.task].instructions(experiment);
}

/** The settings over a preset. Stock instructions are rewritten for them, since they hold examples of the format. */
export function overPreset(preset: Experiment, settings: Record<string, unknown>): Record<string, unknown> {
  const layout = experimentSchema.shape.layout.safeParse(settings.layout).data ?? preset.layout;
  const scratchpad = typeof settings.scratchpad === 'boolean' ? settings.scratchpad : preset.scratchpad;
  const isStock = preset.instructions === stockInstructions(preset);
  return {
    ...preset,
    ...(isStock && { instructions: stockInstructions({ ...preset, layout, scratchpad }) }),
    ...(settings.endpoint !== undefined && { answerMode: 'free' }),
    ...settings,
  };
}
