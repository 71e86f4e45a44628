import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { STUDY_FORMAT, studyText } from '../formats/study-file';
import { LISTED_MODELS, listedModel } from '../runs/models/listed';
import type { Saved } from '../runs/store';
import { deviceOf, planWork } from '../runs/timing/training-forecast';
import { PAPER_SCALE_NAMES, paperPlan, type PaperScale } from '../runs/training/paper';
import { parsePlan, type TrainingPlan } from '../runs/training/plan';
import { Training, type TrainingHead } from '../runs/training/training';
import { overTuning, starterTuning } from '../runs/training/tuning';
import { knownTask } from '../tasks/registry';
import { parseSettings } from '../text/settings';
import { formatDuration } from '../text/units';
import { starterRecipe } from '../training/starters';
import type { TrainingEngine } from '../training/training-engine';
import type { Link } from '../workers/link';
import { isTuning } from '../training/tuning';
import { differingSetting, journalOf, sketchTo, unfinishedIn, withJournal } from './carry-out';
import { carryOutTraining, planSettings, settled, writeModel } from './carry-out-training';
import { blameInput, InputError } from './errors';
import { givenSettings, STUDY_FLAGS, type Options } from './flags';
import { placeToRun, type CommandMachine } from './machine';
import { assertWritable, saveFile, targetOf } from './output';
import { printLine } from './print';
import { ProgressLine } from './progress';
import { readSettings } from './read-input';
import { readOwn, studyReport } from './read-results';

type StudyOptions = Options & { out: string; scale?: string; forecast?: boolean };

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
  const model = isTuning(given.recipe) ? given.recipe.model : '';
  const listed = options.forecast ? listedModel(model)?.architecture : undefined;
  // A forecast is no reason to download a model.
  const [plan, machine] = listed
    ? [given, { ...(await placeToRun(given.backend, false, {})), architecture: listed }]
    : await settled(given, progress);
  await withJournal(out, async (ledger) => {
    if (options.forecast) {
      for (const line of await costs(plan, scale, machine)) progress.note(line);
      return;
    }
    const unfinished = await unfinishedIn<TrainingHead>(ledger, Training.kind);
    const earlier = unfinished ?? (await studyIn(out));
    if (earlier) assertSameStudy(plan, earlier, unfinished ? journalOf(out) : out);
    else for (const line of await costs(plan, scale, machine)) progress.note(line);
    async function save(training: Training) {
      await saveFile(out, studyText(training));
      progress.note(`Saved ${out}`);
      for (const { arm = 0, seed, files } of targetOf(out) ? training.results : []) {
        if (!files) continue;
        const folder = join(`${out.replace(/\.json$/, '')}.models`, `arm-${arm + 1}-seed-${seed}`);
        await writeModel(folder, files, { task: plan.recipe.task, model }, options.withQuestions === true);
        progress.note(`Saved ${folder}`);
      }
      await printLine(studyReport(training));
    }
    await carryOutTraining(
      { plan, machine, ledger, earlier, save, sketch: sketchTo(out, earlier, studyText) },
      progress,
    );
  }).finally(() => {
    progress.clear();
    return machine.close();
  });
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
  const { recipe: own, ...rest } = await blameInput(source, () =>
    parseSettings(fileSchema, file, 'A study', (name) => `"${name}"`),
  );
  const { settings: flagged, nameOf } = await givenSettings(options, {}, STUDY_FLAGS);
  const { seeds = rest.seeds ?? 1, backend = rest.backend ?? 'auto', ...changes } = flagged;
  // The paper's grid is of its own task.
  const kept = scale && changes.task ? { ...('model' in own && { model: own.model }) } : own;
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
  return file.format === STUDY_FORMAT.format ? (await studyIn(path))?.head.plan : file;
}

async function studyIn(path: string): Promise<Saved<TrainingHead> | undefined> {
  if (!existsSync(path) || !targetOf(path)) return undefined;
  const { work } = await readOwn(path).catch(() => ({ work: undefined }));
  if (work?.entry.kind !== Training.kind)
    throw new InputError(`${path} holds no study that can be read. Name another file.`);
  return work as Saved<TrainingHead>;
}

function assertSameStudy(plan: TrainingPlan, { head, entry }: Saved<TrainingHead>, path: string): void {
  // Work that goes on holds the model to its content, whatever its name. A finished study loads none.
  const key = differingSetting(planSettings(plan), planSettings(head.plan), entry.status === 'done' ? [] : ['model']);
  if (key)
    throw new InputError(`${path} holds a study with other settings ("${key}"). Give those, or name another file.`);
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
    for (const [name, own] of plans) {
      const [work, speed] = [await planWork(own, tuned), await engine.speed(deviceOf(own))];
      if (work && speed) lines.push(`${name}: about ${formatDuration(work / speed)} on this device.`);
    }
  } finally {
    engine.close();
  }
  return lines;
}
