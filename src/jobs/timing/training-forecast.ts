import { tokenWork } from '../../inference/backends/device-speed';
import type { Architecture } from '../../model/architecture';
import { integers, sum } from '../../stats/series';
import { TASKS } from '../../tasks/registry';
import { TinySetup } from '../../training/tiny-setup';
import { isTuning, TrainingItems } from '../../training/tuning';
import { totalOf } from '../../experiments/schedule';
import type { Experiment } from '../../experiments/experiment';
import { checkpointSteps, recipeOf, testOf, type AnyRecipe, type TrainingPlan } from '../../experiments/training-plan';
import { costOf, roughTokens, sharingCost } from './forecast';

const SAMPLED_BATCHES = 4;
/**
 * A trained token's time over that of a token read in a full step, as measured on WASM. An adapter's goes forward and
 * back. A tiny model's also gives every weight's gradient, in products too small to run at full speed.
 */
const PASSES = { tuning: 2.6, tiny: 6 };

function trainingWork(recipe: AnyRecipe, architecture: Architecture): number {
  if (!isTuning(recipe)) {
    const lengths = new TinySetup(recipe).examples(0).map(({ tokens }) => tokens.length);
    return PASSES.tiny * recipe.steps * sum(lengths.map((length) => length * tokenWork(architecture, length / 2)));
  }
  const task = TASKS[recipe.task];
  const items = new TrainingItems(recipe);
  const { batchSize } = recipe;
  const batches = integers(0, SAMPLED_BATCHES - 1).map((batch) => {
    const costOfTokens = sharingCost(architecture);
    const examples = integers(batch * batchSize, (batch + 1) * batchSize - 1).map((place) => {
      const item = items.at(place);
      const answer = roughTokens(` ${task.gold(item)}${items.end}`);
      const head = answer.length * architecture.vocabulary * architecture.width;
      return costOfTokens([...roughTokens(task.prompt(item, recipe).text), ...answer]) + head;
    });
    return sum(examples);
  });
  return (PASSES.tuning * recipe.examples * sum(batches)) / (SAMPLED_BATCHES * batchSize);
}

/** The multiply-adds of a whole plan, tests included, for a device's speed to divide. `tuned` is its base's shape. */
export async function planWork(plan: TrainingPlan, tuned: Architecture | undefined): Promise<number | undefined> {
  let work = 0;
  for (const arm of plan.arms?.keys() ?? [undefined]) {
    const member = { seed: plan.recipe.seed, arm };
    const recipe = recipeOf(plan, member);
    const architecture = isTuning(recipe) ? tuned : new TinySetup(recipe).architecture;
    if (!architecture) return undefined;
    const tests = checkpointSteps(plan, member).map((step) => ({ step, spec: testOf(plan, member, step) }));
    const { once, anItem } = await costOf(tests[0].spec, architecture);
    work += plan.seeds * trainingWork(recipe, architecture);
    work += sum(tests.map(({ step, spec }) => (step > 0 ? plan.seeds : 1) * (once + totalOf(spec) * anItem)));
  }
  return work;
}

/** The device whose speed divides a plan's work. Left to choose, a tiny model trains on the processor. */
export function deviceOf({ recipe, backend }: TrainingPlan): Pick<Experiment, 'backend' | 'bits'> {
  if (isTuning(recipe)) return { backend, bits: recipe.bits };
  return { backend: backend === 'auto' ? 'wasm' : backend, bits: 32 };
}
