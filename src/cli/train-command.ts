import { existsSync, mkdirSync, readdirSync, rmdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { EMBEDDED_RECIPES } from '../runs/models/embedded';
import { trainingStatus } from '../runs/status';
import type { Saved } from '../runs/store';
import { parsePlan, type TrainingPlan } from '../runs/training/plan';
import { trainedModels } from '../runs/training/report';
import { Training, type TrainingHead } from '../runs/training/training';
import { integers } from '../stats/series';
import { Curriculum } from '../training/curriculum';
import { RECIPE_FILE } from '../training/recipe';
import { starterRecipe } from '../training/starters';
import type { TrainingApi } from '../training/training.worker';
import { assertSameSettings, carryOut, journalOf, unfinishedIn, withJournal, type Errand } from './carry-out';
import { Chromium } from './chromium';
import { blameInput, InputError } from './errors';
import { givenSettings, givenTask, type Options } from './flags';
import { localEngine, localProbes } from './machine';
import { writeFolder } from './model-folder';
import { assertWritableFolder } from './output';
import { printLine } from './print';
import { ProgressLine } from './progress';
import { readSettings } from './read-input';

export type TrainOptions = Options & { out: string; resume?: boolean };

/** Prints a line of JSON for each seed. If interrupted, it writes the model as it is at that step. */
export async function trainCommand(path: string | undefined, options: TrainOptions): Promise<void> {
  const { out } = options;
  const plan = await planFrom(path, options);
  const folderOf = (seed: number) => (plan.seeds > 1 ? join(out, `seed-${seed}`) : out);
  const inFolder = join(out, 'training');
  const isResumed = options.resume && existsSync(journalOf(inFolder));
  for (const offset of isResumed ? [] : integers(0, plan.seeds - 1)) assertFree(folderOf(plan.recipe.seed + offset));
  const made = mkdirSync(out, { recursive: true });

  const progress = new ProgressLine();
  const chromium = await Chromium.serving({});
  const workers = { openProbes: localProbes, openTrainer: () => chromium.open<TrainingApi>('openTrainer') };
  const machine = {
    openEngine: () => localEngine('Checkpoints are tested on WASM.'),
    find: () => Promise.reject(new Error('A checkpoint brings its files.')),
  };
  await withJournal(inFolder, async (ledger) => {
    const earlier = isResumed ? ((await unfinishedIn(ledger, Training.kind)) as Saved<TrainingHead>) : undefined;
    if (earlier)
      assertSameSettings(
        { ...plan.recipe, seeds: plan.seeds },
        { ...earlier.head.plan.recipe, seeds: earlier.head.plan.seeds },
        out,
      );
    const errand: Errand<Training> = {
      earlier: earlier && { ...earlier, head: { ...earlier.head, plan } },
      begin: () => Training.begin(plan),
      open: (saved) => new Training(saved, workers),
      statusOf: trainingStatus,
      backendOf: ({ head }) => head.setup?.backend,
      async save(training) {
        // What a failed training leaves is no use as a model.
        const models = trainedModels(training).filter(({ report }) => report.complete || training.status !== 'failed');
        for (const { files, report } of models) {
          writeFolder(folderOf(report.seed), files);
          progress.note(`Saved ${folderOf(report.seed)}`);
        }
        for (const { report } of models) await printLine(report);
      },
    };
    await carryOut(errand, machine, ledger, progress);
  }).finally(async () => {
    progress.clear();
    await chromium.close();
    if (made && readdirSync(out).length === 0) rmdirSync(out);
  });
}

/** What is not given comes from the task's starter recipe. */
async function planFrom(path: string | undefined, options: Options): Promise<TrainingPlan> {
  const given = await givenSettings(options, await readRecipe(path));
  const { seeds = 1, backend = 'auto', ...settings } = given.settings;
  return blameInput('', () => {
    const plan = parsePlan(
      { recipe: { ...starterRecipe(givenTask(given)), ...settings }, seeds, backend },
      given.nameOf,
    );
    // It refuses items that are too long, before a browser starts.
    new Curriculum(plan.recipe);
    return plan;
  });
}

/** A file, a model's folder, or a built-in model's name. */
async function readRecipe(path: string | undefined): Promise<Record<string, unknown>> {
  if (path === undefined) return {};
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return readSettings(join(path, RECIPE_FILE));
  return (stats ? undefined : EMBEDDED_RECIPES.get(path)) ?? readSettings(path);
}

/** Before training, so that the model has somewhere to go and replaces nothing. */
function assertFree(folder: string): void {
  assertWritableFolder(folder);
  if (existsSync(folder) && readdirSync(folder).some((name) => /^(config|tokenizer)|\.safetensors$/.test(name))) {
    throw new InputError(`${folder} already holds a model. Choose another folder with --out.`);
  }
}
