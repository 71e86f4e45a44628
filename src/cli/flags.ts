import type { Command } from 'commander';
import { POSITION_ENCODINGS } from '../model/positions';
import { overPreset } from '../experiments/presets';
import { LIMITS, parseExperiment, type Experiment } from '../experiments/experiment';
import { readHeads, readLayers } from '../experiments/interventions';
import type { LabSettings } from '../jobs/lab/settings';
import type { TrainingPlan } from '../experiments/training-plan';
import type { Tuning } from '../experiments/tuning';
import { lengthsIn } from '../tasks/grid';
import { lengthsOfTask } from '../tasks/settings';
import { knownTask, TASK_NAMES, taskSetting, type TaskName } from '../tasks/registry';
import type { NameOf } from '../text/settings';
import type { Recipe } from '../training/recipe';
import { blameInput } from './errors';
import { readText } from './read-input';
import { taskFrom } from './own-task';
import { CHECKUP_MINUTES, type CheckupSettings } from '../experiments/checkup-plan';

export type Options = Record<string, unknown>;

interface Flag {
  setting:
    keyof Experiment | keyof Recipe | keyof Tuning | keyof TrainingPlan | keyof LabSettings | keyof CheckupSettings;
  /** The value's name in the help. A flag without one is a switch. */
  value?: string;
  help: string;
  /** What cannot be read is passed on, so that the schema words the error. */
  read?: (text: string) => unknown;
}

const numberOrWord = (text: string) => (/^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/.test(text) ? Number(text) : text);

/** "1-3,7" */
function rangesIn(text: string): [number, number][] | undefined {
  const ranges = text.split(',').map((part): [number, number] => {
    const match = /^\s*(\d+)(?:\s*[-–]\s*(\d+))?\s*$/.exec(part);
    return [Number(match?.[1]), Number(match?.at(2) ?? match?.[1])];
  });
  return ranges.every(([first, last]) => first <= last && last <= LIMITS.ownLength) ? ranges : undefined;
}

const numberList = (text: string) => rangesIn(text)?.flatMap((range) => lengthsIn(range)) ?? text;

function firstAndLast(text: string): unknown {
  const ranges = rangesIn(text);
  return ranges?.length === 1 ? ranges[0] : text;
}

const BACKEND_FLAG: Flag = { setting: 'backend', value: 'name', help: 'auto, webgpu or wasm' };

const TASK_FLAGS: Flag[] = [
  {
    setting: 'task',
    value: 'name|file',
    help: `${TASK_NAMES.join(', ')}; or your own module or question file`,
    read: taskFrom,
  },
  { setting: 'seed', value: 'n', help: 'the same seed gives the same items', read: numberOrWord },
  { setting: 'types', value: 'list', help: 'such as 1-7 or 2,4', read: numberList },
  {
    setting: 'baseSize',
    value: 'size',
    help: 'paper, or the number of distractors beside the proof',
    read: numberOrWord,
  },
  { setting: 'scratchpad', help: 'answers come after their steps' },
  {
    setting: 'prompt',
    value: 'kind',
    help: 'baseline, or mind (also few-shot)',
    read: (text) => (text === 'few-shot' ? 'mind' : text),
  },
  { setting: 'studyCount', value: 'n', help: 'study examples in a mind prompt', read: numberOrWord },
  { setting: 'regime', value: 'name', help: 'core, short-to-long, long-to-short or custom' },
  {
    setting: 'span',
    value: 'range',
    help: 'the lengths that the regime splits, such as 0-8, or published',
    read: firstAndLast,
  },
  { setting: 'heldOut', value: 'n', help: 'how many lengths the regime holds out', read: numberOrWord },
  {
    setting: 'seen',
    value: 'range',
    help: 'the seen lengths, such as 1-5; it implies --regime custom',
    read: firstAndLast,
  },
];

export const TRAINING_SET_FLAGS: Flag[] = [
  ...TASK_FLAGS,
  { setting: 'perCell', value: 'n', help: 'items in each type × length cell', read: numberOrWord },
  { setting: 'terms', value: 'style', help: 'pseudowords or symbols' },
  { setting: 'layout', value: 'name', help: 'auto, published or chat' },
  { setting: 'instructions', value: 'file', help: 'a text file to put before every prompt', read: readText },
];

export const ITEM_FLAGS: Flag[] = [
  ...TRAINING_SET_FLAGS,
  { setting: 'lengths', value: 'list', help: 'such as 0-19, or published; past 40, a range doubles', read: numberList },
  { setting: 'includeSeen', help: 'also fill the cells of seen lengths' },
  { setting: 'askAll', help: 'of a question file, also ask the three quarters that are for training' },
  { setting: 'alignment', value: 'kind', help: 'study lengths: disaligned (seen) or aligned (held out)' },
  { setting: 'answerMode', value: 'mode', help: 'constrained, free or choice' },
  { setting: 'choices', value: 'n', help: 'candidates in a choice', read: numberOrWord },
];

export const RUN_FLAGS: Flag[] = [
  {
    setting: 'model',
    value: 'id|dir',
    help: "a Hub id, a folder, a GGUF file, a built-in model such as tiny, or an endpoint's name for one",
  },
  { setting: 'adapter', value: 'id|dir', help: 'a PEFT LoRA adapter to run over the model' },
  { setting: 'endpoint', value: 'url', help: 'an OpenAI-compatible server to ask; its key is OPENAI_API_KEY' },
  BACKEND_FLAG,
  { setting: 'bits', value: 'n', help: '4, 8 or 32 (unquantized)', read: numberOrWord },
  { setting: 'maxTokens', value: 'n', help: 'the limit of a free answer, or auto', read: numberOrWord },
  { setting: 'extra', value: 'n', help: 'further items, for the cells whose intervals are widest', read: numberOrWord },
  { setting: 'position', value: 'name', help: 'where the probes read: answer or prompt' },
  ...ITEM_FLAGS,
];

export const INTERVENTION_FLAGS: Flag[] = [
  { setting: 'ablateHeads', value: 'list', help: 'as layer.head, both from 1, such as 1.3,2.1', read: readHeads },
  { setting: 'ablateMlps', value: 'list', help: 'layers from 1, such as 2,3', read: readLayers },
  { setting: 'ablation', value: 'kind', help: 'what takes their place: zero or mean' },
  {
    setting: 'patchLayer',
    value: 'n',
    help: "take that layer's stream at the prompt's end from another item",
    read: numberOrWord,
  },
  { setting: 'steer', value: 'label', help: "add the direction of that label's probe, such as carry" },
  { setting: 'steerLayer', value: 'n', help: 'after which layer', read: numberOrWord },
  { setting: 'steerBy', value: 'x', help: "how far, in the stream's usual distance from its mean", read: numberOrWord },
  { setting: 'steerRandomly', help: 'the control: a random direction of the same size' },
  { setting: 'forbidStop', help: 'an answer may not end before it is as long as the right one' },
];

export const TRAIN_FLAGS: Flag[] = [
  ...TASK_FLAGS,
  { setting: 'encoding', value: 'name', help: POSITION_ENCODINGS.join(', ') },
  { setting: 'width', value: 'n', help: 'the size of a hidden state', read: numberOrWord },
  { setting: 'layers', value: 'n', help: 'transformer blocks', read: numberOrWord },
  { setting: 'heads', value: 'n', help: 'attention heads in a block', read: numberOrWord },
  { setting: 'steps', value: 'n', help: 'optimiser steps', read: numberOrWord },
  { setting: 'batchTokens', value: 'n', help: 'tokens in a step', read: numberOrWord },
  { setting: 'learningRate', value: 'x', help: "AdamW's peak rate", read: numberOrWord },
  { setting: 'weightDecay', value: 'x', help: "AdamW's decay", read: numberOrWord },
  {
    setting: 'rounds',
    value: 'n',
    help: 'of training on its own answers, each one length further',
    read: numberOrWord,
  },
  { setting: 'seeds', value: 'n', help: 'how many models to train, from --seed up', read: numberOrWord },
  BACKEND_FLAG,
];

const flagsOf = (flags: Flag[], ...settings: Flag['setting'][]) =>
  flags.filter(({ setting }) => settings.includes(setting));

export const TUNE_FLAGS: Flag[] = [
  { setting: 'examples', value: 'n', help: 'how many to train on, each once', read: numberOrWord },
  { setting: 'rank', value: 'n', help: "the adapter's rank", read: numberOrWord },
  { setting: 'layers', value: 'n', help: 'how many of the last blocks get adapters, or all', read: numberOrWord },
  { setting: 'batchSize', value: 'n', help: 'examples in a step', read: numberOrWord },
  ...flagsOf(TRAIN_FLAGS, 'learningRate', 'seeds'),
  ...RUN_FLAGS.filter(({ setting }) => !['adapter', 'endpoint', 'askAll'].includes(setting)),
];

export const STUDY_FLAGS: Flag[] = [
  ...flagsOf(TUNE_FLAGS, 'model', 'backend', 'bits', 'seed', 'seeds', 'examples', 'rank', 'learningRate', 'perCell'),
  ...flagsOf(TUNE_FLAGS, 'task', 'types', 'span', 'heldOut', 'baseSize', 'studyCount'),
  ...flagsOf(TRAIN_FLAGS, 'steps'),
];

export const MODEL_FLAGS = flagsOf(RUN_FLAGS, 'model', 'adapter', 'backend');

/** For a command that draws more items of a saved run. */
export const OWN_TASK_FLAG = flagsOf(TASK_FLAGS, 'task');

export const LAB_FLAGS: Flag[] = [
  ...flagsOf(RUN_FLAGS, 'model', 'adapter', 'backend', 'bits', 'seed', 'instructions'),
  { setting: 'layout', value: 'name', help: 'chat or published' },
  { setting: 'perSet', value: 'n', help: 'questions to ask of each set', read: numberOrWord },
  { setting: 'sites', value: 'list', help: 'to keep: residual, attention, mlp', read: (text) => text.split(',') },
  { setting: 'maxTokens', value: 'n', help: 'the limit of an answer', read: numberOrWord },
  { setting: 'answerMode', value: 'mode', help: 'free, or choice for the likeliest of a question’s options' },
];

export const CHECK_FLAGS: Flag[] = [
  ...flagsOf(RUN_FLAGS, 'model', 'adapter', 'endpoint', 'backend', 'bits', 'seed'),
  { setting: 'answerMode', value: 'free', help: 'constrain no answer, as at an endpoint' },
  { setting: 'minutes', value: 'n', help: `the time budget (default: ${CHECKUP_MINUTES.usual})`, read: numberOrWord },
];

export const flagName = (setting: string) => `--${setting.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

export function addFlags(command: Command, flags: Flag[]): Command {
  for (const { setting, value, help } of flags) command.option(flagName(setting) + (value ? ` <${value}>` : ''), help);
  return command;
}

export interface GivenSettings {
  settings: Record<string, unknown>;
  nameOf: NameOf;
}

/** What the user has set. Flags win over the file. */
export async function givenSettings(
  options: Options,
  file: Record<string, unknown> = {},
  flags = [...RUN_FLAGS, ...INTERVENTION_FLAGS],
): Promise<GivenSettings> {
  const flagged: Record<string, unknown> = {};
  for (const { setting, read } of flags) {
    const value = options[setting];
    if (value !== undefined) flagged[setting] = read && typeof value === 'string' ? await read(value) : value;
  }
  const settings: Record<string, unknown> = { ...file, ...('seen' in flagged && { regime: 'custom' }), ...flagged };
  const task = knownTask(settings);
  if (task) {
    delete settings.ownTask;
    Object.assign(settings, taskSetting(task));
    // An own task has lengths of its own for a range to stand for.
    const ranges = settings.ownTask && Array.isArray(flagged.lengths) ? rangesIn(String(options.lengths)) : undefined;
    if (ranges) settings.lengths = ranges.flatMap((range) => lengthsOfTask(task, range));
  }
  return {
    settings,
    nameOf(setting) {
      if (!(setting in flagged)) return `The setting "${setting}"`;
      // A refused address may hold a key.
      return setting === 'endpoint' ? flagName(setting) : `${flagName(setting)} is "${String(options[setting])}", but`;
    },
  };
}

export function namesOnlyModel({ settings }: GivenSettings): boolean {
  return Object.keys(settings).every((setting) => ['model', 'adapter', 'endpoint', 'backend'].includes(setting));
}

export function givenTask({ settings }: GivenSettings): TaskName | undefined {
  return knownTask(settings);
}

export function experimentFrom(preset: Experiment, { settings, nameOf }: GivenSettings): Promise<Experiment> {
  return blameInput('', () => parseExperiment(overPreset(preset, settings), nameOf));
}
