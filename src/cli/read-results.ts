import { basename } from 'node:path';
import { readOwnFile, type Imported } from '../formats/import';
import { labFileOf } from '../formats/lab-file';
import { reportOf } from '../formats/report';
import { readSavedRun, RUN_LIMITS, savedRunOf, type SavedRun } from '../formats/saved-run';
import { GridRun } from '../runs/grid/grid-run';
import { openWork } from '../runs/kinds';
import { firstFocus } from '../runs/lab/analyses';
import { LabRun } from '../runs/lab/lab-run';
import { pooledArms } from '../runs/training/arms';
import { trainedModels, untunedReport } from '../runs/training/report';
import { engineOf } from '../runs/models/engines';
import { Training } from '../runs/training/training';
import { blameInput, InputError } from './errors';
import { localProbes } from './machine';
import { readBytes } from './read-input';
import { checkupReport } from '../formats/checkup-file';
import { Checkup } from '../runs/checkup/checkup';

export async function readOwn(path: string): Promise<Imported> {
  const bytes = await readBytes(path, RUN_LIMITS.bytes);
  return blameInput(path, async () => (await readOwnFile(basename(path), bytes)) ?? { runs: [readSavedRun(bytes)] });
}

/** A run file's, or the one in a run's journal. */
export async function readRun(path: string, own?: Imported): Promise<SavedRun> {
  const { runs, work } = own ?? (await readOwn(path));
  if (runs.length > 0) return runs[0];
  if (work?.entry.kind !== GridRun.kind)
    throw new InputError(`${path}: It is not a Lengthwise run. lengthwise report reads it.`);
  const run = GridRun.open(work, localProbes);
  return savedRunOf(run, run.spec.experiment.position, true);
}

export function studyReport(training: Training) {
  const { plan, results, isWhole, progress } = training;
  const models = trainedModels(training).map(({ report }) => report);
  const arms = pooledArms(plan, results).map(({ name, seen, unseen, against, difference }) => {
    return { name, seen, unseen, against, difference, models: models.filter(({ arm }) => arm === name) };
  });
  return { complete: isWhole, seconds: progress.seconds, recipe: plan.recipe, seeds: plan.seeds, arms };
}

function seedReports(training: Training): unknown[] {
  const { plan, results } = training;
  const reports = trainedModels(training).map(({ report }) => report);
  return reports.length > 0
    ? reports
    : [{ seed: plan.recipe.seed, steps: 0, complete: false, untuned: untunedReport(plan, results) }];
}

/** The figures in any file that holds results, as data. A training has a report for each seed. */
export async function reportsOn(path: string): Promise<unknown[]> {
  const own = await readOwn(path);
  if (own.model) return [{ name: own.model.name, recipe: own.model.recipe, files: Object.keys(own.model.files) }];
  const work = own.work && (await blameInput(path, () => own.work && openWork(own.work, { openProbes: localProbes })));
  if (work instanceof Checkup) return [checkupReport(work)];
  if (work instanceof Training) return work.plan.arms ? [studyReport(work)] : seedReports(work);
  if (!(work instanceof LabRun)) return [reportOf((await readRun(path, own)).file)];
  const focus = work.head.file?.focus ?? firstFocus(work.plan.sets.length, work.settings);
  await work.fitFigures(focus);
  const { backend, ...model } = work.model;
  return [
    {
      engine: engineOf(backend),
      backend: backend.name,
      device: backend.device,
      ...labFileOf(work, focus),
      model,
      results: undefined,
      appVersion: undefined,
      savedAt: undefined,
    },
  ];
}
