import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { openTunable } from '../e2e/support/trainers';
import type { ModelFolder } from '../src/cli/model-folder';
import { paperPlan } from '../src/experiments/paper';
import { starterTuning } from '../src/experiments/tuning';
import { integers, mean, median, sum } from '../src/stats/series';
import { treeSteps } from '../src/training/tree-steps';
import type { TuningRecipe } from '../src/training/tuning';
import { SMOKE } from './dispatch';
import { BENCH_MODEL, benchModel } from './model';
import { withModel } from './page';
import { timeTraining } from './page-engine';
import { tuneInPeft } from './peft';

const WORKLOADS = [
  { name: 'paper-size bases', recipe: paperPlan('paper', BENCH_MODEL).recipe as TuningRecipe, steps: 3 },
  { name: 'small bases', recipe: starterTuning(BENCH_MODEL, 'premise-selection'), steps: 5 },
  { name: 'default recipe', recipe: starterTuning(BENCH_MODEL), steps: 12 },
];
/** Both sides allocate in their first step. */
const WARM_UP_STEPS = 1;
const ROUNDS = 3;
const BITS = 8;
const CORES = availableParallelism();

function tuneOurs(folder: ModelFolder, recipe: TuningRecipe, steps: number) {
  const job = { recipe, bits: BITS, warmUp: WARM_UP_STEPS, steps } as const;
  return withModel(folder, (page, source) => timeTraining(page, source, job));
}

/** PEFT is handed its batches, and that time is not counted. */
async function race(folder: ModelFolder, { name, recipe, steps }: (typeof WORKLOADS)[number]) {
  const { setup, network } = await openTunable(folder, BITS, recipe);
  const batches = integers(WARM_UP_STEPS, WARM_UP_STEPS + steps - 1).map((step) => setup.examples(step));
  const asTrees = batches.flatMap((batch) => treeSteps(batch, { attentionWindow: Infinity }, network.device.limits));
  const [flatTokens, treeTokens] = [batches.flat(), asTrees].map((all) => sum(all.map(({ tokens }) => tokens.length)));
  const untrained = { setup, files: () => setup.files(setup.initialWeights()) };
  const rounds: {
    ours: { losses: number[]; device: string };
    peft: ReturnType<typeof tuneInPeft>;
    seconds: number[];
  }[] = [];
  while (rounds.length < ROUNDS) {
    const ours = await tuneOurs(folder, recipe, steps);
    const peft = tuneInPeft(folder.path, untrained, { threads: CORES, steps: WARM_UP_STEPS + steps });
    rounds.push({ ours, peft, seconds: [ours.seconds, sum(peft.seconds.slice(WARM_UP_STEPS))] });
  }
  const [{ ours, peft }] = rounds;
  const speedOf = (side: number) =>
    (60 * steps * recipe.batchSize) / median(rounds.map(({ seconds }) => seconds[side]));
  const [speed, peftSpeed] = [speedOf(0), speedOf(1)];
  console.log(
    `${name}: ${steps} steps of ${recipe.batchSize} examples, ${flatTokens} tokens flat and ${treeTokens} as trees\n` +
      `  Lengthwise, ${BITS} bits, ${ours.device}: ${speed.toFixed(0)} examples a minute, mean loss ${mean(ours.losses).toFixed(3)}\n` +
      `  PEFT ${peft.peft}, float32, ${CORES} threads: ${peftSpeed.toFixed(0)} examples a minute, ` +
      `mean loss ${mean(peft.losses.slice(WARM_UP_STEPS)).toFixed(3)}`,
  );
  return {
    name,
    flatTokens,
    treeTokens,
    examplesAMinute: speed,
    peftExamplesAMinute: peftSpeed,
    ratio: speed / peftSpeed,
  };
}

/** Examples a minute on WASM beside PEFT: the same model, adapter, examples and cores. */
export async function benchTuning(args: string[]): Promise<void> {
  const { smoke, model } = parseArgs({ args, options: { ...SMOKE, model: { type: 'string' } } }).values;
  const folder = await benchModel(model);
  if (smoke) {
    console.log(JSON.stringify({ benchmark: 'tuning', ours: await tuneOurs(folder, WORKLOADS[1].recipe, 1) }));
    return;
  }
  const workloads = [];
  for (const workload of WORKLOADS) workloads.push(await race(folder, workload));
  const [{ ratio }] = workloads;
  console.log(
    JSON.stringify({ benchmark: 'tuning', ratio, model: folder.name, cpu: cpus()[0].model, cores: CORES, workloads }),
  );
}
