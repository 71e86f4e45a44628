import { findAdapter } from '../compute/gpu/adapter';
import { adapterNote, chooseAdapter, type BackendChoice, type BackendInfo } from '../inference/backends/backend';
import { counted } from '../text/units';
import { workerLink } from '../workers/link';
import { serve } from '../workers/serve';
import type { Recipe } from './recipe';
import type { Shard, ShardPlan } from './shard';
import type { ShardApi } from './shard.worker';
import { Trainer, type TrainerState } from './trainer';

export interface TrainingSetup {
  backend: BackendInfo;
  parameters: number;
}

const MAX_SHARDS = 8;
/** Under this many multiplications a step, a GPU spends its time on starting kernels. */
const GPU_WORTHY = 1e8;

let trainer: Trainer | undefined;

function opened(): Trainer {
  if (!trainer) throw new Error('Training has not started.');
  return trainer;
}

async function shardInWorker(plan: ShardPlan): Promise<Shard> {
  const link = workerLink<ShardApi>(
    new Worker(new URL('./shard.worker.ts', import.meta.url), { type: 'module' }),
    'training',
  );
  await link.open(plan);
  return link.gradient;
}

const api = {
  async open(recipe: Recipe, choice: BackendChoice, earlier?: TrainerState): Promise<TrainingSetup> {
    trainer = new Trainer(recipe, earlier);
    const parameters = trainer.weights.length;
    const adapter = await chooseAdapter(choice, parameters * recipe.batchTokens < GPU_WORTHY, findAdapter);
    if (typeof adapter !== 'string') {
      await trainer.open(shardInWorker, 'webgpu', 1);
      return { backend: { name: 'webgpu', device: adapter.description, reason: adapterNote(adapter) }, parameters };
    }
    const shards = await trainer.open(shardInWorker, 'wasm', Math.min(MAX_SHARDS, navigator.hardwareConcurrency));
    return { backend: { name: 'wasm', device: counted(shards, 'worker'), reason: adapter }, parameters };
  },

  /** Trains until the step is reached or the time is up, and returns the new losses. */
  async advance(lastStep: number, milliseconds: number): Promise<number[]> {
    const { losses } = opened();
    const [first, deadline] = [losses.length, performance.now() + milliseconds];
    do await opened().step();
    while (losses.length < lastStep && performance.now() < deadline);
    return losses.slice(first);
  },

  state: () => opened().optimiser.state,

  files: () => opened().files(),
};
export type TrainingApi = typeof api;

serve(api);
