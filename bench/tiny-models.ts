import { filesOf } from '../e2e/support/node-engine';
import { modelFolder } from '../src/cli/model-folder';
import { writeFolder } from '../e2e/support/write-folder';
import type { ModelFiles } from '../src/model/sources/files';
import { trainedExperiment } from '../src/experiments/trained';
import { EMBEDDED_RECIPES } from '../src/experiments/models/embedded';
import { accuracyReport } from '../src/analysis/training-report';
import { TASK_NAMES } from '../src/tasks/registry';
import type { Recipe } from '../src/training/recipe';
import { starterRecipe } from '../src/training/starters';
import { experimentRunner } from './node-run';
import { trainTwin } from './twin';

const ITEMS_PER_CELL = 30;

function chosenModels(names: string[]): [string, Recipe][] {
  const unknown = names.find((name) => !EMBEDDED_RECIPES.has(name));
  if (unknown) throw new Error(`No built-in model is named ${unknown}.`);
  return [...EMBEDDED_RECIPES].filter(([name]) => names.length === 0 || names.includes(name));
}

/** Trains the built-in models from their recipes with the twin, and rewrites their folders. */
export async function retrainEmbedded(names: string[]): Promise<void> {
  for (const [name, recipe] of chosenModels(names)) {
    const { setup, weights } = await trainTwin(recipe, { threads: 1, compile: true });
    writeFolder(`models/${name}`, setup.files(weights));
  }
}

/** Prints accuracy by length, and then on seen and on unseen cells, as a row of a Markdown table. */
async function printAccuracy(name: string, recipe: Recipe, files: ModelFiles): Promise<void> {
  const run = await experimentRunner(files, 32);
  const experiment = { ...trainedExperiment(name, recipe), seed: 2, perCell: ITEMS_PER_CELL };
  const { lengths, seen, unseen } = accuracyReport({ experiment, recipe }, (await run(experiment)).results);
  const percents = [...lengths, seen, unseen].map(({ correct, n }) => Math.round((100 * correct) / n));
  console.log(`| ${[name, ...percents].join(' | ')} |`);
}

export async function measureEmbedded(names: string[]): Promise<void> {
  for (const [name, recipe] of chosenModels(names)) await printAccuracy(name, recipe, modelFolder(`models/${name}`));
}

/** Trains each task's starter recipe with the twin. */
export async function measureStarters(names: string[]): Promise<void> {
  for (const task of TASK_NAMES.filter((name) => names.length === 0 || names.includes(name))) {
    const recipe = starterRecipe(task);
    const { setup, weights } = await trainTwin(recipe, { threads: 1 });
    await printAccuracy(task, recipe, filesOf(setup.files(weights)));
  }
}
