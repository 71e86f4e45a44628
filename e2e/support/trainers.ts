import type { Bits } from '../../src/compute/matrix';
import { WASM_MEMORY } from '../../src/inference/backends/backend';
import { wasmNetwork, type Network } from '../../src/model/network';
import { inspectCheckpoint } from '../../src/model/sources/checkpoint';
import type { ModelFiles } from '../../src/model/sources/files';
import { Tokenizer } from '../../src/model/tokenizer';
import { trainableLayout, type Layout } from '../../src/model/weights';
import { starterTuning } from '../../src/experiments/tuning';
import { seededRandom } from '../../src/stats/random';
import { LoraSetup } from '../../src/training/lora-setup';
import { TinySetup } from '../../src/training/tiny-setup';
import type { Example } from '../../src/training/setup';
import type { Recipe } from '../../src/training/recipe';
import { Trainer } from '../../src/training/trainer';
import type { TuningRecipe } from '../../src/training/tuning';
import { checkpointFiles } from './fixtures';
import { filesOf } from './node-engine';

type Open = (layout: Layout) => Promise<Network> | Network;

export interface TuningCase {
  family: string;
  bits: Bits;
  layers: TuningRecipe['layers'];
}

/** Between them: every bit width, biases, heads with norms, a head of its own, a sliding window and a frozen block. */
export const TUNING_CASES: TuningCase[] = [
  { family: 'qwen2', bits: 8, layers: 'all' },
  { family: 'qwen2', bits: 4, layers: 2 },
  { family: 'qwen3', bits: 4, layers: 'all' },
  { family: 'llama', bits: 32, layers: 'all' },
  { family: 'mistral', bits: 8, layers: 'all' },
];

/** Ten steps. */
export function caseRecipe({ family, layers }: TuningCase): TuningRecipe {
  return { ...starterTuning(family, 'premise-selection'), rank: 2, layers, examples: 30, batchSize: 3 };
}

/** Examples that part at several depths, one of them inside an answer, and one that is there twice. */
export function branchingExamples({ setup }: Trainer): Example[] {
  const [first, ...others] = setup.examples(0);
  const after = (shared: number, { tokens, targets }: Example) => ({
    tokens: [...first.tokens.slice(0, shared), ...tokens.slice(-12)],
    targets: [...first.targets.slice(0, shared), ...targets.slice(-12)],
  });
  return [first, after(20, others[0]), after(first.tokens.length - 2, others[1]), first];
}

export async function tinyTrainer(recipe: Recipe, open: Open = wasmNetwork): Promise<Trainer> {
  const setup = new TinySetup(recipe);
  const { layout } = await inspectCheckpoint(filesOf(setup.files(setup.initialWeights())), 32, WASM_MEMORY);
  return Trainer.open(await open(trainableLayout(layout, 'all')), setup);
}

export async function openTunable(files: ModelFiles, bits: Bits, recipe: TuningRecipe, open: Open = wasmNetwork) {
  const { layout, read } = await inspectCheckpoint(files, bits, WASM_MEMORY);
  const network = await open(trainableLayout(layout, recipe));
  const tokenizer = new Tokenizer(await read((name, matrix) => network.put(name, matrix)));
  return {
    network,
    setup: new LoraSetup(recipe, network.layout, tokenizer, {
      tuned: { version: 1, name: recipe.model },
      original: recipe.model,
    }),
  };
}

/** Its adapter starts away from zero, where half of the gradients would be zeros. */
export async function caseTrainer(own: TuningCase, open?: Open, recipe = caseRecipe(own)): Promise<Trainer> {
  const { network, setup } = await openTunable(filesOf(checkpointFiles(own.family)), own.bits, recipe, open);
  const random = seededRandom('adapter');
  const weights = setup.initialWeights().map((value) => value || 0.2 * (random.float() - 0.5));
  const zeros = new Float32Array(weights.length);
  return Trainer.open(network, setup, { weights, means: zeros, squares: zeros, losses: [] });
}
