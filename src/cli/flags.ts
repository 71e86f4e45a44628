import type { Command } from 'commander';
import { overPreset } from '../experiment/presets';
import { LIMITS, parseExperiment, type Experiment } from '../experiment/schema';
import { integers } from '../stats/series';
import { blameInput } from './errors';
import { readText } from './read-input';

interface Flag {
  setting: keyof Experiment;
  /** The value's name in the help. A flag without one is a switch. */
  value?: string;
  help: string;
  /** What cannot be read is passed on, so that the schema words the error. */
  read?: (text: string) => unknown;
}

const numberOrWord = (text: string) => (/^\d+$/.test(text) ? Number(text) : text);

/** "1-3,7" */
function numberList(text: string): unknown {
  const parts = text.split(',').map((part) => /^\s*(\d+)(?:\s*[-–]\s*(\d+))?\s*$/.exec(part));
  const numbers: number[] = [];
  for (const part of parts) {
    const [first, last] = [Number(part?.[1]), Number(part?.at(2) ?? part?.[1])];
    if (!(first <= last && last <= LIMITS.length)) return text;
    numbers.push(...integers(first, last));
  }
  return numbers;
}

function firstAndLast(text: string): unknown {
  const list = numberList(text);
  return Array.isArray(list) && !text.includes(',') ? [list[0], list.at(-1)] : text;
}

export const ITEM_FLAGS: Flag[] = [
  { setting: 'task', value: 'name', help: 'premise-selection' },
  { setting: 'perCell', value: 'n', help: 'items in each type × length cell', read: numberOrWord },
  { setting: 'seed', value: 'n', help: 'the same seed gives the same items', read: numberOrWord },
  { setting: 'types', value: 'list', help: 'such as 1-7 or 2,4', read: numberList },
  { setting: 'lengths', value: 'list', help: 'such as 0-19, or published', read: numberList },
  {
    setting: 'baseSize',
    value: 'size',
    help: 'paper, or the number of distractors beside the proof',
    read: numberOrWord,
  },
  { setting: 'terms', value: 'style', help: 'pseudowords or symbols' },
  { setting: 'prompt', value: 'kind', help: 'baseline or mind' },
  { setting: 'studyCount', value: 'n', help: 'study examples in a mind prompt', read: numberOrWord },
  { setting: 'alignment', value: 'kind', help: 'study lengths: disaligned (seen) or aligned (held out)' },
  { setting: 'regime', value: 'name', help: 'core, short-to-long or long-to-short' },
  {
    setting: 'span',
    value: 'range',
    help: 'the lengths that the regime splits, such as 0-8, or published',
    read: firstAndLast,
  },
  { setting: 'heldOut', value: 'n', help: 'how many lengths the regime holds out', read: numberOrWord },
  { setting: 'includeSeen', help: 'also fill the cells of seen lengths' },
  { setting: 'layout', value: 'name', help: 'published or chat' },
  { setting: 'instructions', value: 'file', help: 'a text file to put before every prompt', read: readText },
];

export const RUN_FLAGS: Flag[] = [
  { setting: 'model', value: 'id|dir', help: 'a Hub id or a model folder' },
  { setting: 'backend', value: 'name', help: 'auto, webgpu or wasm' },
  { setting: 'bits', value: 'n', help: '4, 8 or 32 (unquantized)', read: numberOrWord },
  { setting: 'answerMode', value: 'mode', help: 'constrained or free' },
  { setting: 'maxTokens', value: 'n', help: 'the limit of a free answer, or auto', read: numberOrWord },
  { setting: 'position', value: 'name', help: 'where the probes read: answer or prompt' },
  ...ITEM_FLAGS,
];

const flagName = (setting: string) => `--${setting.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

export function addFlags(command: Command, flags: Flag[]): Command {
  for (const { setting, value, help } of flags) command.option(flagName(setting) + (value ? ` <${value}>` : ''), help);
  return command;
}

/** Flags win over the file, and the file over the preset. */
export async function experimentFrom(
  preset: Experiment,
  options: Record<string, unknown>,
  file: Record<string, unknown> = {},
): Promise<Experiment> {
  const given: Record<string, unknown> = {};
  for (const { setting, read } of RUN_FLAGS) {
    const value = options[setting];
    if (value !== undefined) given[setting] = read && typeof value === 'string' ? await read(value) : value;
  }
  const nameOf = (setting: string) =>
    setting in given ? `${flagName(setting)} is "${String(options[setting])}", but` : `The setting "${setting}"`;
  return blameInput('', () => parseExperiment(overPreset(preset, { ...file, ...given }), nameOf));
}
