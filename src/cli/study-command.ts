import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { STUDY_FORMAT, studyText } from '../formats/study-file';
import { LISTED_MODELS, listedModel } from '../experiments/models/listed';
import type { Saved } from '../jobs/store';
import { deviceOf, planWork } from '../jobs/timing/training-forecast';
import { PAPER_SCALE_NAMES, paperPlan, type PaperScale } from '../experiments/paper';
import { parsePlan, type TrainingPlan, type Member } from '../experiments/training-plan';
import { overTuning, starterTuning } from '../experiments/tuning';
import { knownTask } from '../tasks/registry';
import { parseSettings } from '../text/settings';
import { formatDuration } from '../text/units';
import { starterRecipe } from '../training/starters';
import type { TrainingEngine } from '../training/training-engine';
import type { Link } from '../workers/link';
import { isTuning } from '../training/tuning';
import { blameInput, InputError } from './errors';
import { givenSettings, STUDY_FLAGS, type Options } from './flags';
import { placeToRun, type CommandMachine } from './machine';
import { assertWritable, saveFile, targetOf } from './output';
import { printLine } from './print';
import { ProgressLine } from './progress';
import { readSettings } from './read-input';
import { readOwn, studyReport } from './read-results';
import { TrainingStudy, type TrainingStudyHead } from '../jobs/training/training-study';
import { settled, trainingCommand, type TrainOptions } from './training-job';
import { drive } from './driver';
import type { Imported } from '../formats/import';

type StudyOptions = TrainOptions & { scale?: string; forecast?: boolean };

const PAPER = 'paper';
const fileSchema = z.looseObject({ recipe: z.looseObject({}, 'must be one JSON object of settings') });

/** It goes on with the unfinished study of `--out`, if there is one, and prints what `report` would. */
export async function studyCommand(source: string, options: StudyOptions): Promise<void> {
  const { out } = options;
  const scale = source === PAPER ? scaleOf(options) : undefined;
  if (!scale && options.scale) throw new InputError('--scale is for the paper study alone.');
  if (!scale && !existsSync(source))
    throw new InputError(`There is no file ${source}. The built-in study is ${PAPER}.`);
  const given = await planFrom(source, scale, options);
  assertWritable(out, source === out ? [] : [source]);

  const progress = new ProgressLine();
  const announce = async (plan: TrainingPlan, machine: CommandMachine) => {
    for (const line of await costs(plan, scale, machine)) progress.note(line);
  };
  if (options.forecast) {
    const listed = isTuning(given.recipe) ? listedModel(given.recipe.model)?.architecture : undefined;
    // A forecast is no reason to download a model.
    const [plan, machine] = listed
      ? [given, { ...(await placeToRun(given.backend, false, {})), architecture: listed }]
      : await settled(given, progress);
    return announce(plan, machine).finally(() => machine.close());
  }

  const root = targetOf(out) && `${out.replace(/\.json$/, '')}.models`;
  const outputs = {
    root,
    folderOf: ({ arm = 0, seed }: Member) => join(root ?? '', `arm-${arm + 1}-seed-${seed}`),
    announce,
    unfinishedIn({ job }: Imported) {
      return studyIn(job, out);
    },
    discard() {
      if (root) rmSync(targetOf(out) ?? out, { force: true });
    },
    draftOf: studyText,
    async save(study: TrainingStudy) {
      await saveFile(out, studyText(study));
      progress.note(`Saved ${out}`);
      await printLine(studyReport(study));
    },
  };
  await drive(trainingCommand(given, outputs, options, progress), options, progress);
}

function scaleOf({ scale, model }: StudyOptions): PaperScale {
  const known = PAPER_SCALE_NAMES.find((name) => name === (scale ?? (model ? 'small' : 'tiny')));
  if (!known) throw new InputError(`--scale is "${scale ?? ''}", but must be one of ${PAPER_SCALE_NAMES.join(', ')}.`);
  if (known === 'tiny' && model) throw new InputError('The tiny scale trains its own models. Leave --model out.');
  return known;
}

/** Flags win over the file's recipe, and that over its task's starter. A saved study gives its plan. */
async function planFrom(source: string, scale: PaperScale | undefined, options: Options): Promise<TrainingPlan> {
  const file = scale ? paperPlan(scale, LISTED_MODELS[0].id) : await readPlan(source);
  const { recipe: fileRecipe, ...rest } = await blameInput(source, () =>
    parseSettings(fileSchema, file, 'A study', (name) => `"${name}"`),
  );
  const { settings: flagged, nameOf } = await givenSettings(options, {}, STUDY_FLAGS);
  const { seeds = rest.seeds ?? 1, backend = rest.backend ?? 'auto', ...changes } = flagged;
  // The paper's grid is of its own task.
  const kept = scale && changes.task ? { ...('model' in fileRecipe && { model: fileRecipe.model }) } : fileRecipe;
  if (changes.task) delete kept.ownTask;
  const settings = { ...kept, ...changes };
  const task = knownTask(settings);
  const recipe =
    'model' in settings
      ? overTuning(overTuning(starterTuning(LISTED_MODELS[0].id, task), kept), changes)
      : { ...starterRecipe(task), ...settings };
  return blameInput('', () =>
    parsePlan({ arms: [{ name: 'Study', changes: {} }], ...rest, recipe, seeds, backend }, nameOf),
  );
}

async function readPlan(path: string): Promise<unknown> {
  const file = await readSettings(path);
  return file.format === STUDY_FORMAT.format ? studyIn((await readOwn(path)).job, path).head.plan : file;
}

function studyIn(job: Saved | undefined, path: string): Saved<TrainingStudyHead> {
  if (job?.entry.kind !== TrainingStudy.kind)
    throw new InputError(`${path} holds no study that can be read. Name another file.`);
  return job as Saved<TrainingStudyHead>;
}

/** Of this study, and for the paper's, of its other sizes as they come. */
async function costs(plan: TrainingPlan, scale: PaperScale | undefined, machine: CommandMachine): Promise<string[]> {
  const { recipe, backend, seeds } = plan;
  const [{ id, architecture }] = LISTED_MODELS;
  const [model, tuned] = isTuning(recipe) ? [recipe.model, machine.architecture] : [id, architecture];
  const plans = new Map([['This study', plan]]);
  for (const other of PAPER_SCALE_NAMES.filter((name) => scale && name !== scale))
    plans.set(`--scale ${other}${other === 'tiny' ? '' : `, with ${model}`}`, {
      ...paperPlan(other, model),
      seeds,
      backend,
    });

  const engine = machine.openEngine('lengthwise') as Link<TrainingEngine>;
  const lines = [];
  try {
    for (const [name, plan] of plans) {
      const work = await planWork(plan, tuned);
      const speed = await engine.speed(deviceOf(plan));
      if (work && speed) lines.push(`${name}: about ${formatDuration(work / speed)} on this device.`);
    }
  } finally {
    engine.close();
  }
  return lines;
}
