import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { EMBEDDED_RECIPES } from '../runs/models/embedded';
import { parsePlan, type TrainingPlan } from '../runs/training/plan';
import { integers } from '../stats/series';
import { Curriculum } from '../training/curriculum';
import { starterRecipe } from '../training/starters';
import { RECIPE_FILE } from '../training/recipe';
import { follow, withApp } from './drive';
import { blameInput, InputError } from './errors';
import { givenSettings, givenTask, type Options } from './flags';
import { writeFolder } from './model-folder';
import { assertWritableFolder } from './output';
import { ProgressLine } from './progress';
import { readSettings } from './read-input';

/** Trains in the real page, and prints a line of JSON for each seed. If interrupted, it writes the last checkpoint. */
export async function trainCommand(
  path: string | undefined,
  options: Options & { out: string },
  appDirectory: string,
): Promise<void> {
  const plan = await planFrom(path, options);
  const folderOf = (seed: number) => (plan.seeds > 1 ? join(options.out, `seed-${seed}`) : options.out);
  for (const offset of integers(0, plan.seeds - 1)) assertFree(folderOf(plan.recipe.seed + offset));

  const progress = new ProgressLine();
  await withApp(appDirectory, {}, async (page) => {
    const work = {
      ended: page.evaluate((settings) => window.lengthwise.training.run(settings), plan),
      status: () => page.evaluate(() => window.lengthwise.training.status()),
      stop: () => page.evaluate(() => window.lengthwise.training.stop()),
    };
    const { line, error } = await follow(work, progress);
    if (!error) progress.note(line);
    for (const { files, report } of await page.evaluate(() => window.lengthwise.training.models())) {
      // What a failed training leaves is no use as a model.
      if (error && !report.complete) continue;
      writeFolder(folderOf(report.seed), files);
      progress.note(`Saved ${folderOf(report.seed)}`);
      console.log(JSON.stringify(report));
    }
    if (error) throw new Error(error);
  }).finally(() => progress.clear());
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
