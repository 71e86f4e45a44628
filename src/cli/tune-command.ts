import { studyText } from '../formats/study-file';
import { presetSettings } from '../experiments/presets';
import { LISTED_MODELS } from '../experiments/models/listed';
import { parsePlan } from '../experiments/training-plan';
import { overTuning, starterTuning } from '../experiments/tuning';
import { DEFAULT_TASK, TASKS } from '../tasks/registry';
import { textFiles } from '../training/setup';
import { TUNING_STUDY_FILE } from '../training/task-file';
import { blameInput, InputError } from './errors';
import { givenSettings, givenTask, TUNE_FLAGS } from './flags';
import { readSettings } from './read-input';
import { assertPreset } from './run-settings';
import { trainIntoFolder, type TrainOptions } from './training-job';

/** What is not given comes from the task's starter. Beside the adapter it writes every checkpoint's test. */
export async function tuneCommand(
  path: string | undefined,
  options: TrainOptions & { preset?: string },
): Promise<void> {
  const given = await givenSettings(options, await readSettings(path), TUNE_FLAGS);
  const { seeds = 1, backend = 'auto', adapter, itemSet, ...settings } = given.settings;
  if (adapter) throw new InputError('Tuning makes a new adapter, and cannot start from one. Leave "adapter" out.');
  if (itemSet) throw new InputError('Tuning draws its own items, and takes no item file. Leave "itemSet" out.');
  const { preset } = options;
  if (preset) assertPreset(preset);
  // An experiment file, a preset and a setting of premise selection all mean that task, as they do for `run`.
  const isOfDefault = path ?? preset ?? TASKS[DEFAULT_TASK].ownSettings.find((setting) => setting in settings);
  const starter = starterTuning(LISTED_MODELS[0].id, givenTask(given) ?? (isOfDefault ? DEFAULT_TASK : undefined));
  const { baseSize, span, lengths, heldOut } = presetSettings(starter.task, preset);
  const sized = preset ? { ...starter, baseSize, span, lengths, heldOut, regime: 'short-to-long' as const } : starter;
  const plan = await blameInput('', () =>
    parsePlan({ recipe: overTuning(sized, settings), seeds, backend }, given.nameOf),
  );

  await trainIntoFolder(plan, options, (study) => textFiles({ [TUNING_STUDY_FILE]: studyText(study) }));
}
