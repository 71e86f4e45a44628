import { modelFolder, writeFolder } from '../src/cli/model-folder';
import { TINY_LIMITS } from '../src/engine/backend';
import { EMBEDDED_RECIPES } from '../src/experiment/embedded';
import { trainedExperiment } from '../src/experiment/trained';
import { accuracyReport } from '../src/experiment/training-report';
import type { Recipe } from '../src/training/recipe';
import { experimentRunner } from './node-run';
import { trainTwin } from './twin';

const ITEMS_PER_CELL = 50;

function chosenModels(names: string[]): [string, Recipe][] {
  const unknown = names.find((name) => !EMBEDDED_RECIPES.has(name));
  if (unknown) throw new Error(`No built-in model is named ${unknown}.`);
  return [...EMBEDDED_RECIPES].filter(([name]) => names.length === 0 || names.includes(name));
}

/** Trains the built-in models from their recipes with the twin, and rewrites their folders. */
export async function retrainEmbedded(names: string[]): Promise<void> {
  for (const [name, recipe] of chosenModels(names)) {
    const { blueprint, weights } = await trainTwin(recipe, { threads: 1, compile: true });
    writeFolder(`models/${name}`, blueprint.files(weights));
  }
}

/** Prints accuracy by length, and on seen and unseen cells, as rows of a Markdown table. */
export async function measureEmbedded(names: string[]): Promise<void> {
  for (const [name, recipe] of chosenModels(names)) {
    const run = await experimentRunner(modelFolder(`models/${name}`), 32, TINY_LIMITS);
    const { results } = await run({ ...trainedExperiment(name, recipe), seed: 2, perCell: ITEMS_PER_CELL });
    const { lengths, seen, unseen } = accuracyReport(recipe, results);
    const percents = [...lengths, seen, unseen].map(({ correct, n }) => Math.round((100 * correct) / n));
    console.log(`| ${[name, ...percents].join(' | ')} |`);
  }
}
