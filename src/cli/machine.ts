import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { chooseAdapter, threadsFor, WASM_MEMORY, type BackendChoice } from '../inference/backends/backend';
import { isTiny } from '../inference/backends/ladder';
import type { Architecture } from '../model/architecture';
import { wasmNetwork } from '../model/network';
import type { ModelSource } from '../model/sources/source';
import { Probes } from '../probes/probes';
import type { Machine, ModelChoice } from '../runs/host';
import type { ServedFolder } from '../runs/page-settings';
import type { OpenProbes } from '../runs/run';
import { TrainingEngine } from '../training/training-engine';
import { localLink, type Link } from '../workers/link';
import { hasChromium } from './browser';
import { Chromium } from './chromium';
import { blameInput } from './errors';
import { findServed, machineGpuMemory, type Served } from './find-model';
import { HELPER_SCRIPT, MODELS_DIRECTORY } from './installed';
import { modelFolder, type ModelFolder } from './model-folder';
import type { ProgressLine } from './progress';
import { servedFolder } from './server';

/** An engine in this process, on WASM threads. */
export function localEngine(whyNoGpu: string): Link<TrainingEngine> {
  const startHelper = () => {
    const helper = new Worker(HELPER_SCRIPT);
    helper.unref();
    return helper;
  };
  const engine = new TrainingEngine({
    threads: threadsFor(availableParallelism()),
    isolated: true,
    memoryBytes: totalmem(),
    findAdapter: () => Promise.resolve(whyNoGpu),
    openGpu: () => Promise.reject(new Error(whyNoGpu)),
    openWasm: (layout, count) => wasmNetwork(layout, { count, startHelper }),
  });
  return localLink(engine, 'engine');
}

export const localProbes: OpenProbes = () => localLink(new Probes(), 'probes');

export interface CommandMachine extends Machine {
  /** What a run records in place of the paths that it was given. */
  names: { model: string; adapter: string };
  architecture?: Architecture;
  close(): Promise<void> | void;
}

/** Finds the model, and where to run it: in Chromium if that has a GPU for it, and otherwise here. */
export async function machineFor(
  { experiment }: ModelChoice,
  isModelGiven: boolean,
  progress: Pick<ProgressLine, 'update'>,
): Promise<CommandMachine> {
  const { model, adapter, bits, backend } = experiment;
  const limit = backend === 'wasm' ? WASM_MEMORY : machineGpuMemory();
  const served = await findServed(
    { model: adapter && !isModelGiven ? undefined : model, adapter, bits },
    limit,
    progress.update,
  );
  const folder = served.folder ?? modelFolder(join(MODELS_DIRECTORY, model));
  const place = await placeToRun(backend, !served.layout || isTiny(served.layout), { folder, adapter: served.adapter });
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
  const gpu = await blameInput('', () => chooseAdapter(backend, isSmall, lookInChromium)).catch(
    async (error: unknown) => {
      await chromium?.close();
      throw error;
    },
  );
  const { folder, adapter } = served;
  const finding = (source?: ModelSource, over?: ModelSource) => ({
    names: { model: '', adapter: '' },
    find: () => (source ? Promise.resolve({ source, adapter: over }) : Promise.reject(new Error('It names no model.'))),
  });
  if (typeof gpu !== 'string' && chromium) {
    const inChromium = chromium;
    const { url, settings } = chromium.server;
    const whole = (source?: ServedFolder) => source && { ...source, url: new URL(source.url, url).href };
    return {
      ...finding(whole(folder && servedFolder(folder, '/model/')), whole(settings.adapter)),
      openEngine: () => inChromium.openEngine(),
      close: () => inChromium.close(),
    };
  }
  await chromium?.close();
  const sourceOf = (files?: ModelFolder) => files && ({ kind: 'files', name: files.name, files } as const);
  return { ...finding(sourceOf(folder), sourceOf(adapter)), openEngine: () => localEngine(gpu as string), close() {} };
}
