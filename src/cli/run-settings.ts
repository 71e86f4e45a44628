import { basename } from 'node:path';
import { readItemFile } from '../formats/import';
import { presetExperiment, withItemSet } from '../experiments/presets';
import type { Experiment } from '../experiments/experiment';
import { assertAskable, withUnseenTests, type RunSpec } from '../experiments/spec';
import { experimentOver } from '../experiments/trained';
import { rangeOf } from '../stats/series';
import { trainedCells } from '../training/recipe';
import { tunedExperiment, type Tuning } from '../experiments/tuning';
import type { ItemSet } from '../tasks/premise-selection/item-set';
import { sharesQuestions } from '../tasks/own/trained-questions';
import { assertHasItems, DEFAULT_TASK, TASKS, taskSetting } from '../tasks/registry';
import type { TaskSettings } from '../tasks/settings';
import { blameInput, InputError } from './errors';
import { localRecipe, tuningNamed } from './find-model';
import { experimentFrom, givenSettings, givenTask, namesOnlyModel, type GivenSettings, type Options } from './flags';
import { trainedTaskFor } from './own-task';
import { readSettings, readText } from './read-input';

export function assertPreset(preset: string): void {
  const presets = Object.keys(TASKS[DEFAULT_TASK].presets);
  if (!presets.includes(preset)) {
    throw new InputError(`--preset is "${preset}", but must be one of ${presets.join(', ')}.`);
  }
}

/** The settings over the model's preset. A model or an adapter that was trained here has one of its own. */
export async function runExperimentFrom(named: GivenSettings, preset: string, itemSet?: ItemSet): Promise<Experiment> {
  assertPreset(preset);
  const tuning = await tuningNamed(named.settings);
  const recipe = await localRecipe(named.settings);
  const given = asTrained(named, tuning ?? recipe);
  if (itemSet) return experimentFrom(withItemSet(presetExperiment(), itemSet), given);
  if (tuning && preset === DEFAULT_PRESET && (givenTask(given) ?? tuning.task) === tuning.task)
    return experimentFrom(tunedExperiment(tuning), given);
  const wording = tuning && sharesQuestions(givenTask(given), tuning.task) && carriedOver(tuning);
  return blameInput('', () =>
    withUnseenTests(experimentOver({ ...wording, ...given.settings }, recipe, given.nameOf, preset), tuning),
  );
}

function asTrained(given: GivenSettings, trained: TaskSettings | undefined): GivenSettings {
  const task = givenTask(given);
  return task ? { ...given, settings: { ...given.settings, ...taskSetting(trainedTaskFor(task, trained)) } } : given;
}

/** A later edit of an adapter's file is worded as the file was, and has the same seen lengths. */
function carriedOver(tuning: Tuning) {
  const { prompt, studyCount, layout, instructions } = tuning;
  const { low, high } = rangeOf(trainedCells(tuning).map(({ length }) => length));
  return { prompt, studyCount, layout, instructions, regime: 'custom', seen: [low, high], includeSeen: true };
}

export const [DEFAULT_PRESET] = Object.keys(TASKS[DEFAULT_TASK].presets);

export type SpecOptions = Options & { preset: string; items?: string; shard?: string };

function shardOf(text: string | undefined): RunSpec['shard'] {
  if (text === undefined) return undefined;
  const [index, count] = (/^(\d{1,6})\/(\d{1,6})$/.exec(text) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InputError(`--shard is "${text}", but must be i/n with i from 1 to n, such as 2/4.`);
}

/** What `run` would ask, from an experiment file and the flags. It `isBare` if they say no more than where to run. */
export async function specFrom(
  path: string | undefined,
  options: SpecOptions,
): Promise<RunSpec & Record<'isModelGiven' | 'isBare', boolean>> {
  return specOfGiven(await givenSettings(options, await readSettings(path)), options);
}

export async function specOfGiven(
  given: GivenSettings,
  options: SpecOptions,
): Promise<RunSpec & Record<'isModelGiven' | 'isBare', boolean>> {
  const { items } = options;
  const text = items === undefined ? '' : await readText(items);
  const itemSet = items === undefined ? undefined : await blameInput(items, () => readItemFile(basename(items), text));
  const experiment = await runExperimentFrom(given, options.preset, itemSet);
  if (experiment.itemSet && !itemSet)
    throw new InputError(`The experiment asks the items of ${experiment.itemSet}. Give that file with --items.`);
  const tunedOn = await tuningNamed(experiment);
  const spec = {
    experiment,
    itemSet,
    recipe: await localRecipe(experiment),
    tunedOn,
    shard: shardOf(options.shard),
  };
  await blameInput('', () => {
    assertAskable(spec);
    assertHasItems(experiment.task);
  });
  const isBare = namesOnlyModel(given) && !itemSet && !spec.shard && options.preset === DEFAULT_PRESET;
  return { ...spec, isModelGiven: 'model' in given.settings, isBare };
}
