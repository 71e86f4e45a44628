// Runs that are set side by side are named by what differs between them.
import { clipped } from '../text/units';
import { aboutSetting } from '../text/settings';
import { joined, titleOf } from './describe';
import { experimentSchema, type Experiment } from './experiment';
import type { RunSpec } from './spec';
import { interventionSchema } from './interventions';

/** A title shows these, or they do not change an answer. */
const UNNAMED = [
  'version',
  'task',
  'ownTask',
  'model',
  'adapter',
  'prompt',
  'regime',
  'backend',
  'position',
  'extra',
  'tokenCounts',
];
const QUOTED_CHARACTERS = 24;

/** From where it first differs from one of the others. */
function quoted(text: string, others: string[]): string {
  if (!text) return 'none';
  const words = text.split(/\s+/);
  const otherWords = others.filter(Boolean).map((other) => other.split(/\s+/));
  const first = words.findIndex((word, place) => otherWords.some((other) => other[place] !== word));
  const start = first < 0 ? Math.max(0, words.length - 3) : first;
  return `“${start > 0 ? '…' : ''}${clipped(words.slice(start).join(' '), QUOTED_CHARACTERS)}”`;
}

function stated(name: keyof Experiment, experiment: Experiment, all: Experiment[]): string {
  const { label = name, captions } = aboutSetting(experimentSchema.shape[name]) ?? {};
  const value = experiment[name] as string | number | boolean | number[] | undefined;
  if (name === 'instructions')
    return `${label}: ${quoted(
      experiment.instructions,
      all.map(({ instructions }) => instructions),
    )}`;
  const text = typeof value === 'boolean' ? (value ? 'yes' : 'no') : String(value ?? 'none');
  return `${label}: ${captions?.[text] ?? clipped(text, QUOTED_CHARACTERS)}`;
}

/** For each run, the parts of its title and the settings that the others do not all share. Empty where nothing differs. */
export function differencesOf(specs: readonly RunSpec[]): string[] {
  const titles = specs.map((spec) => titleOf(spec).split(' · '));
  const experiments = specs.map(({ experiment }) => experiment);
  const differing = experimentSchema
    .keyof()
    .options.filter(
      (name) =>
        !UNNAMED.includes(name) &&
        !(name in interventionSchema.shape) &&
        new Set(experiments.map((experiment) => JSON.stringify(experiment[name]))).size > 1,
    );
  // A published table's settings were filled in here, and another task's differ throughout.
  const areComparable = specs.every(({ origin, experiment }) => !origin && experiment.task === experiments[0].task);
  return specs.map(({ experiment }, place) =>
    joined(
      ...titles[place].filter((part) => titles.some((other) => !other.includes(part))),
      ...(areComparable ? differing : []).map((name) => stated(name, experiment, experiments)),
    ),
  );
}
