import { expose } from 'comlink';
import type { BackendChoice, BackendInfo } from '../engine/backend';
import { findAdapter } from '../engine/gpu-adapter';
import { counted } from '../text/units';
import { WorkerLink } from '../workers/worker-link';
import type { Recipe } from './recipe';
import type { Shard, ShardPlan } from './shard';
import type { ShardApi } from './shard.worker';
import { Trainer } from './trainer';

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
  const link = new WorkerLink<ShardApi>(
    new Worker(new URL('./shard.worker.ts', import.meta.url), { type: 'module' }),
    'training',
  );
  await link.call((shard) => shard.open(plan));
  return (...request) => link.call((shard) => shard.gradient(...request));
}

/** The GPU's description, or why WASM is to run. An explicit choice of WebGPU fails rather than falls back. */
async function chooseDevice(choice: BackendChoice, work: number): Promise<{ gpu?: string; reason: string }> {
  if (choice === 'wasm') return { reason: 'You chose WASM.' };
  if (choice === 'auto' && work < GPU_WORTHY) return { reason: 'A model this small needs no GPU.' };
  const adapter = await findAdapter();
  if (typeof adapter === 'string') {
    if (choice === 'webgpu') throw new Error(`${adapter} Choose the automatic or the WASM backend.`);
    return { reason: adapter };
  }
  if (!adapter.isSoftware) return { gpu: adapter.description, reason: '' };
  return choice === 'auto'
    ? { reason: 'WebGPU here is a software adapter, slower than WASM.' }
    : { gpu: adapter.description, reason: 'This is a software adapter, and slow.' };
}

const api = {
  async open(recipe: Recipe, choice: BackendChoice): Promise<TrainingSetup> {
    trainer = new Trainer(recipe);
    const parameters = trainer.weights.length;
    const { gpu, reason } = await chooseDevice(choice, parameters * recipe.batchTokens);
    const name = gpu === undefined ? 'wasm' : 'webgpu';
    const most = gpu === undefined ? Math.min(MAX_SHARDS, navigator.hardwareConcurrency) : 1;
    const shards = await trainer.open(shardInWorker, name, most);
    return { backend: { name, device: gpu ?? counted(shards, 'worker'), reason }, parameters };
  },

  /** Trains until the step is reached or the time is up, and returns the new losses. */
  async advance(lastStep: number, milliseconds: number): Promise<number[]> {
    const { losses } = opened();
    const [first, deadline] = [losses.length, performance.now() + milliseconds];
    do await opened().step();
    while (losses.length < lastStep && performance.now() < deadline);
    return losses.slice(first);
  },

  files: () => opened().files(),
};
export type TrainingApi = typeof api;

expose(api);
