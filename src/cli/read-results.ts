import { basename } from 'node:path';
import { assertResults, readOwnFile, type Imported } from '../formats/import';
import { labFileOf } from '../formats/lab-file';
import { reportOf } from '../formats/report';
import { RUN_LIMITS, savedRunOf, type SavedRun } from '../formats/saved-run';
import { GridRun } from '../jobs/grid/grid-run';
import { openJob } from '../jobs/kinds';
import { firstFocus } from '../jobs/lab/analyses';
import { boardOf, modelScores } from '../analysis/board';
import { pooledArms } from '../analysis/training-arms';
import { untunedReport, modelReports } from '../analysis/training-report';
import { engineOf } from '../experiments/models/engines';
import { blameInput, InputError } from './errors';
import { localProbes } from './machine';
import { readBytes } from './read-input';
import { checkupReport } from '../formats/checkup-file';
import { Checkup } from '../jobs/checkup';
import { TrainingStudy } from '../jobs/training/training-study';
import { isLab, labOf } from '../jobs/lab/open';

export async function readOwn(path: string): Promise<Imported> {
  const bytes = await readBytes(path, RUN_LIMITS.bytes);
  return blameInput(path, async () => {
    const imported = await readOwnFile(basename(path), bytes, 'lengthwise-run');
    assertResults(imported);
    return imported;
  });
}

/** A run file's, or the one in a run's journal. */
export async function readRun(path: string, imported?: Imported): Promise<SavedRun> {
  const { runs, job } = imported ?? (await readOwn(path));
  if (runs.length > 0) return runs[0];
  if (job?.entry.kind !== GridRun.kind)
    throw new InputError(`${path}: It is not a Lengthwise run. lengthwise report reads it.`);
  const run = GridRun.open(job, localProbes);
  return savedRunOf(run, run.spec.experiment.position, true);
}

export function studyReport(training: TrainingStudy) {
  const { plan, checkpoints, isWhole, progress } = training;
  const models = modelReports(training);
  const arms = pooledArms(plan, checkpoints).map(({ name, seen, unseen, against, difference }) => {
    return { name, seen, unseen, against, difference, models: models.filter(({ arm }) => arm === name) };
  });
  const board = boardOf(plan, modelScores(plan, checkpoints)).rows.map(({ name, trained, leaders, cells }) => {
    const methods = cells.flatMap((cell) => {
      if (!cell) return [];
      const { method, hasLearned, heldOut, rank, reach } = cell;
      const seeds = cell.models.map((model) => ({
        seed: model.seed,
        learned: model.hasLearned,
        seen: model.seen,
        heldOut: model.heldOut,
      }));
      return { method, learned: hasLearned, heldOut, rank, breakingLength: reach, seeds };
    });
    return { name, trained, leaders, methods };
  });
  return { complete: isWhole, seconds: progress.seconds, recipe: plan.recipe, seeds: plan.seeds, board, arms };
}

function seedReports(training: TrainingStudy): unknown[] {
  const { plan, results } = training;
  const reports = modelReports(training);
  return reports.length > 0
    ? reports
    : [{ seed: plan.recipe.seed, steps: 0, complete: false, untuned: untunedReport(plan, results) }];
}

/** The figures in any file that holds results, as data. A training has a report for each seed. */
export async function reportsOn(path: string): Promise<unknown[]> {
  const imported = await readOwn(path);
  if (imported.model)
    return [{ name: imported.model.name, recipe: imported.model.recipe, files: Object.keys(imported.model.files) }];
  const job =
    imported.job && (await blameInput(path, () => imported.job && openJob(imported.job, { openProbes: localProbes })));
  if (job instanceof Checkup) return [checkupReport(job)];
  if (job instanceof TrainingStudy) return job.plan.arms ? [studyReport(job)] : seedReports(job);
  if (!isLab(job)) return [reportOf((await readRun(path, imported)).file)];
  const lab = labOf(job);
  const focus = lab.head.file?.focus ?? firstFocus(lab.sets.length, lab.head.settings);
  await lab.fitFigures(focus);
  const { backend, ...model } = job.model;
  return [
    {
      engine: engineOf(backend),
      backend: backend.name,
      device: backend.device,
      ...labFileOf(lab, focus),
      model,
      results: undefined,
      appVersion: undefined,
      savedAt: undefined,
    },
  ];
}
