import { groupBy, integers } from '../../stats/series';
import { cellKey } from '../../tasks/grid';
import type { ItemSet } from '../../tasks/premise-selection/item-set';
import { TASKS, type TaskName } from '../../tasks/registry';
import { workedInstructions } from '../../tasks/premise-selection/instructions';
import { LISTED_MODELS } from '../models/listed';
import { LIMITS, type Experiment } from './schema';

export const DEFAULT_BITS = 8;

/** The settings that a preset leaves alone. */
const RUN_DEFAULTS = {
  version: 1,
  task: 'premise-selection',
  model: LISTED_MODELS[0].id,
  adapter: '',
  bits: DEFAULT_BITS,
  backend: 'auto',
  seed: 1,
  extra: 0,
  itemSet: '',
  position: 'answer',
} as const;

export type PresetSettings = Omit<Experiment, keyof typeof RUN_DEFAULTS>;

export interface Preset {
  name: string;
  description: string;
  settings: PresetSettings;
}

const PAPER: PresetSettings = {
  perCell: 10,
  types: integers(1, 7),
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
  layout: 'published',
  instructions: workedInstructions('published'),
  answerMode: 'free',
  choices: 4,
  maxTokens: 'auto',
};

/** docs/presets.md has the measurements behind the first. */
export const PRESETS = {
  small: {
    name: 'Small bases',
    description:
      'Short proofs, one distractor, worked examples and constrained answers: chosen so that an untuned small model shows a fall.',
    settings: {
      ...PAPER,
      perCell: 10,
      lengths: integers(0, 4),
      span: [0, 4],
      heldOut: 2,
      baseSize: 1,
      answerMode: 'constrained',
    },
  },
  paper: {
    name: 'Paper size',
    description:
      'The 97 published cells, on bases of 26–38 premises, with free answers. An untuned small model scores near zero.',
    settings: PAPER,
  },
} satisfies Record<string, Preset>;
export type PresetName = keyof typeof PRESETS;

export function presetExperiment(name: PresetName = 'small'): Experiment {
  return structuredClone({ ...RUN_DEFAULTS, ...PRESETS[name].settings });
}

/** For a pretrained model. The families are few-shot, with constrained answers, over their usual lengths. */
export function taskExperiment(task: TaskName, premisePreset?: PresetName): Experiment {
  if (task === 'premise-selection') return presetExperiment(premisePreset);
  const types = TASKS[task].types.map(({ type }) => type);
  const experiment = { ...presetExperiment('paper'), task, types, perCell: 5 };
  return { ...experiment, prompt: 'mind', answerMode: 'constrained', instructions: stockInstructions(experiment) };
}

/** Another task's preset, on the same model. */
export function withTask({ model, adapter, bits, backend, seed, position }: Experiment, task: TaskName): Experiment {
  return { ...taskExperiment(task), model, adapter, bits, backend, seed, position };
}

/** The settings that ask every item of the set. */
export function withItemSet(experiment: Experiment, { name, items }: ItemSet): Experiment {
  const distinct = (key: 'type' | 'length') => [...new Set(items.map((item) => item[key]))].sort((a, b) => a - b);
  const lengths = distinct('length');
  const fullest = Math.max(...[...groupBy(items, cellKey).values()].map(({ length }) => length));
  const span: [number, number] = [lengths[0], lengths[lengths.length - 1]];
  const grid = { types: distinct('type'), lengths, span, perCell: Math.min(LIMITS.perCell, fullest) };
  const prompt = items.every(({ study }) => study) ? 'mind' : 'baseline';
  return { ...withTask(experiment, 'premise-selection'), ...structuredClone(PAPER), ...grid, prompt, itemSet: name };
}

export function stockInstructions(experiment: Pick<Experiment, 'task' | 'layout' | 'scratchpad'>): string {
  return TASKS[experiment.task].instructions(experiment);
}

/** The settings over a preset. Stock instructions are rewritten for them, since they hold examples of the format. */
export function overPreset(preset: Experiment, settings: Record<string, unknown>): Record<string, unknown> {
  const layout = settings.layout === 'chat' || settings.layout === 'published' ? settings.layout : preset.layout;
  const scratchpad = typeof settings.scratchpad === 'boolean' ? settings.scratchpad : preset.scratchpad;
  const isStock = preset.instructions === stockInstructions(preset);
  return {
    ...preset,
    ...(isStock && { instructions: stockInstructions({ ...preset, layout, scratchpad }) }),
    ...settings,
  };
}
