import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { modelFolder } from '../src/cli/model-folder';
import { writeFolder } from '../e2e/support/write-folder';
import { mean, median, sum } from '../src/stats/series';
import { TinySetup } from '../src/training/tiny-setup';
import type { Recipe } from '../src/training/recipe';
import { starterRecipe } from '../src/training/starters';
import { SMOKE } from './dispatch';
import { withModel } from './page';
import { timeTraining } from './page-engine';
import { scratchFile } from './python';
import { trainTwin } from './twin';

const WORKLOADS = [
  { name: 'default recipe', recipe: starterRecipe(), steps: 150 },
  { name: 'premise selection', recipe: starterRecipe('premise-selection'), steps: 40 },
];
/** Both sides compile or allocate in their first steps. */
const WARM_UP_STEPS = 15;
const ROUNDS = 3;
const CORES = availableParallelism();

/** From drawing the batch to updating the weights. */
async function trainOurs(recipe: Recipe, steps: number) {
  const folder = scratchFile('tiny');
  const setup = new TinySetup(recipe);
  writeFolder(folder, setup.files(setup.initialWeights()));
  const job = { recipe, bits: 32, warmUp: WARM_UP_STEPS, steps } as const;
  const { seconds, ...rest } = await withModel(modelFolder(folder), (page, source) => timeTraining(page, source, job));
  return { speed: steps / seconds, ...rest };
}

/** PyTorch is handed its batches, and that time is not counted. */
async function trainInPyTorch(recipe: Recipe, steps: number, threads: number) {
  const { seconds, losses, torch } = await trainTwin(recipe, { steps: WARM_UP_STEPS + steps, threads });
  return { speed: steps / sum(seconds.slice(WARM_UP_STEPS)), losses: losses.slice(WARM_UP_STEPS), torch };
}

async function runRound(recipe: Recipe, steps: number) {
  const ours = await trainOurs(recipe, steps);
  return { ours, peers: [await trainInPyTorch(recipe, steps, 1), await trainInPyTorch(recipe, steps, CORES)] };
}

/** Steps per second on WASM beside eager PyTorch at its better thread count: the same model, batches and cores. */
export async function benchTraining(args: string[]): Promise<void> {
  if (parseArgs({ args, options: SMOKE }).values.smoke) {
    const ours = await trainOurs(WORKLOADS[0].recipe, 2);
    console.log(JSON.stringify({ benchmark: 'training', ours }));
    return;
  }
  const rows = [];
  for (const { name, recipe, steps } of WORKLOADS) {
    const rounds: Awaited<ReturnType<typeof runRound>>[] = [];
    while (rounds.length < ROUNDS) rounds.push(await runRound(recipe, steps));
    const [{ ours, peers }] = rounds;
    const speed = median(rounds.map((round) => round.ours.speed));
    const byThreads = peers.map((_, index) => median(rounds.map((round) => round.peers[index].speed)));
    const pytorch = Math.max(...byThreads);
    console.log(
      `${name}, ${ours.parameters} parameters, ${recipe.batchTokens} tokens a step\n` +
        `  Lengthwise, ${ours.device}: ${speed.toFixed(1)} steps/s, mean loss ${mean(ours.losses).toFixed(3)}\n` +
        `  PyTorch ${peers[0].torch}: ${byThreads[0].toFixed(1)} steps/s on 1 thread, ${byThreads[1].toFixed(1)} on ${CORES}, ` +
        `mean loss ${mean(peers[0].losses).toFixed(3)}`,
    );
    rows.push({ name, stepsPerSecond: speed, pytorchStepsPerSecond: pytorch, ratio: speed / pytorch });
  }
  console.log(
    JSON.stringify({
      benchmark: 'training',
      ratio: rows[0].ratio,
      cpu: cpus()[0].model,
      cores: CORES,
      workloads: rows,
    }),
  );
}
