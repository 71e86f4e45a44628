import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { chooseAdapter, threadsFor, WASM_MEMORY, type BackendChoice } from '../inference/backends/backend';
import { isTiny } from '../inference/backends/ladder';
import type { Architecture } from '../model/architecture';
import type { ModelSource } from '../model/sources/source';
import { Probes } from '../probes/probes';
import type { Machine, ModelChoice } from '../jobs/host';
import type { ServedFolder } from '../jobs/page-settings';
import type { OpenProbes } from '../jobs/run';
import type { TrainingEngine } from '../training/training-engine';
import { localLink, linkOver, type Link, type Methods } from '../workers/link';
import { hasChromium, NO_CHROMIUM } from './browser';
import { Chromium } from './chromium';
import { endpointMachine, type KeyOptions } from './endpoint-machine';
import { blameInput, InputError } from './errors';
import { findServed, machineGpuMemory, type Served } from './find-model';
import { MODELS_DIRECTORY, ENGINE_SCRIPT } from './installed';
import { modelFolder, type ModelFolder } from './model-folder';
import type { ProgressLine } from './progress';
import { servedFolder } from './server';
import { messageOf } from '../text/errors';
import { nodeEngine } from './node-engine';
import { Interruption } from '../workers/interruption';
import type { Pool } from '../jobs/pool';

/** An engine in this thread. */
export const localEngine = (whyNoGpu: string): Link<TrainingEngine> => localLink(nodeEngine(whyNoGpu), 'engine');

function workerEngine(): Link<TrainingEngine> {
  const worker = new Worker(ENGINE_SCRIPT);
  const remote = wrap(nodeEndpoint(worker)) as unknown as Methods;
  // Callbacks cannot be sent. They only report a download's progress, and a pooled job brings its model.
  const call = (method: string, given: unknown[]) =>
    remote[method](...given.filter((value) => typeof value !== 'function'));
  const { link, fail } = linkOver<TrainingEngine>('engine worker', call, () => worker.terminate());
  worker.on('error', (error) => fail(new Interruption(`The engine worker stopped (${messageOf(error)}).`)));
  return link;
}

/** By default, a job for each core. */
export function localPool(size = availableParallelism()): Pool {
  return { size, threads: threadsFor(availableParallelism()), openEngine: workerEngine };
}

export const localProbes: OpenProbes = () => localLink(new Probes(), 'probes');

export interface CommandMachine extends Machine {
  /** What a run records in place of the paths that it was given. */
  names: { model: string; adapter: string };
  architecture?: Architecture;
  close(): Promise<void> | void;
}

/** Finds the model, and where to run it: at its endpoint, in Chromium if that has a GPU for it or it is an export, or here. */
export async function machineFor(
  { experiment, isNative }: ModelChoice,
  isModelGiven: boolean,
  progress: Pick<ProgressLine, 'update'>,
  keyOptions: KeyOptions = {},
): Promise<CommandMachine> {
  const { model, adapter, endpoint, bits, backend } = experiment;
  if (endpoint) return endpointMachine(endpoint, model, keyOptions);
  const limit = backend === 'wasm' ? WASM_MEMORY : machineGpuMemory();
  const served = await findServed(
    { model: adapter && !isModelGiven ? undefined : model, adapter, bits, isNative },
    limit,
    progress.update,
  );
  const folder = served.folder ?? modelFolder(join(MODELS_DIRECTORY, model));
  const place = await placeToRun(backend, !served.layout || isTiny(served.layout), {
    folder,
    adapter: served.adapter,
    isOnnx: served.isOnnx,
  });
  const names = { model: folder.name, adapter: served.adapter?.name ?? '' };
  return { ...place, names, architecture: served.layout?.architecture };
}

/** Without a folder, the work must bring its model's files. */
export async function placeToRun(backend: BackendChoice, isSmall: boolean, served: Served): Promise<CommandMachine> {
  let chromium: Chromium | undefined;
  const lookInChromium = async () => {
    if (backend === 'auto' && !(await hasChromium())) return 'Chromium was not found, so there is no WebGPU.';
    chromium = await Chromium.serving(served);
    return chromium.findAdapter();
  };
  if (served.isOnnx && !(await hasChromium())) throw new InputError(`An ONNX export runs in a browser. ${NO_CHROMIUM}`);
  // That engine chooses its own backend.
  if (served.isOnnx) return inChromium(await Chromium.serving(served), served);
  const gpu = await blameInput('', () => chooseAdapter(backend, isSmall, lookInChromium)).catch(
    async (error: unknown) => {
      await chromium?.close();
      throw error;
    },
  );
  if (typeof gpu !== 'string' && chromium) return inChromium(chromium, served);
  await chromium?.close();
  const sourceOf = (files?: ModelFolder) => files && ({ kind: 'files', name: files.name, files } as const);
  const found = finding(sourceOf(served.folder), sourceOf(served.adapter));
  return { ...found, openEngine: () => localEngine(gpu as string), close() {} };
}

const finding = (source?: ModelSource, adapter?: ModelSource) => ({
  names: { model: '', adapter: '' },
  find: () => (source ? Promise.resolve({ source, adapter }) : Promise.reject(new Error('It names no model.'))),
});

function inChromium(chromium: Chromium, { folder }: Served): CommandMachine {
  const { url, settings } = chromium.server;
  const whole = (source?: ServedFolder) => source && { ...source, url: new URL(source.url, url).href };
  return {
    ...finding(whole(folder && servedFolder(folder, '/model/')), whole(settings.adapter)),
    openEngine: (name) => chromium.openEngine(name),
    close: () => chromium.close(),
  };
}
