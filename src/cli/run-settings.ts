import { PRESETS, taskExperiment, type PresetName } from '../experiment/presets';
import type { Experiment } from '../experiment/schema';
import { assertReadable, trainedExperiment } from '../experiment/trained';
import { blameInput, InputError } from './errors';
import { localRecipe } from './find-model';
import { experimentFrom, givenTask, type GivenSettings } from './flags';

/** The settings over the model's preset. A model that was trained here has one of its own. */
export async function runExperimentFrom(given: GivenSettings, preset: string): Promise<Experiment> {
  if (!Object.hasOwn(PRESETS, preset)) {
    throw new InputError(`--preset is "${preset}", but must be one of ${Object.keys(PRESETS).join(', ')}.`);
  }
  const { model } = given.settings;
  const recipe = typeof model === 'string' && (await localRecipe(model));
  if (!recipe)
    return experimentFrom(taskExperiment(givenTask(given) ?? 'premise-selection', preset as PresetName), given);
  const own = trainedExperiment(model, recipe);
  // First, since another task would be refused for its types instead.
  await blameInput('', () => assertReadable({ ...own, task: givenTask(given) ?? own.task }, recipe));
  const experiment = await experimentFrom(own, given);
  await blameInput('', () => assertReadable(experiment, recipe));
  return experiment;
}
