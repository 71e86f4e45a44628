import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { chooseAdapter, threadsFor, WASM_MEMORY } from '../inference/backends/backend';
import { isTiny } from '../inference/backends/ladder';
import { Engine } from '../inference/engine';
import { wasmNetwork } from '../model/network';
import { Probes } from '../probes/probes';
import type { Machine, ModelChoice } from '../runs/host';
import type { ServedFolder } from '../runs/page-settings';
import type { OpenProbes } from '../runs/run';
import { localLink, type Link } from '../workers/link';
import { hasChromium } from './browser';
import { Chromium } from './chromium';
import { blameInput } from './errors';
import { findServed, machineGpuMemory } from './find-model';
import { HELPER_SCRIPT, MODELS_DIRECTORY } from './installed';
import { modelFolder, type ModelFolder } from './model-folder';
import type { ProgressLine } from './progress';
import { servedFolder } from './server';

/** An engine in this process, on WASM threads. */
export function localEngine(whyNoGpu: string): Link<Engine> {
  const startHelper = () => {
    const helper = new Worker(HELPER_SCRIPT);
    helper.unref();
    return helper;
  };
  const engine = new Engine({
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
  close(): Promise<void> | void;
}

/** Finds the model, and where to run it: in Chromium if that has a GPU for it, and otherwise here. */
export async function machineFor(
  { experiment }: ModelChoice,
  isModelGiven: boolean,
  progress: ProgressLine,
): Promise<CommandMachine> {
  const { model, adapter, bits, backend } = experiment;
  const limit = backend === 'wasm' ? WASM_MEMORY : machineGpuMemory();
  const served = await findServed(
    { model: adapter && !isModelGiven ? undefined : model, adapter, bits },
    limit,
    progress.update,
  );
  const folder = served.folder ?? modelFolder(join(MODELS_DIRECTORY, model));
  const names = { model: folder.name, adapter: served.adapter?.name ?? '' };

  let chromium: Chromium | undefined;
  const lookInChromium = async () => {
    if (backend === 'auto' && !(await hasChromium())) return 'Chromium was not found, so there is no WebGPU.';
    chromium = await Chromium.serving({ folder, adapter: served.adapter });
    return chromium.findAdapter();
  };
  const gpu = await blameInput('', () =>
    chooseAdapter(backend, !served.layout || isTiny(served.layout), lookInChromium),
  ).catch(async (error: unknown) => {
    await chromium?.close();
    throw error;
  });
  if (typeof gpu !== 'string' && chromium) {
    const inChromium = chromium;
    const { url, settings } = chromium.server;
    const whole = (source: ServedFolder) => ({ ...source, url: new URL(source.url, url).href });
    const found = {
      source: whole(servedFolder(folder, '/model/')),
      adapter: settings.adapter && whole(settings.adapter),
    };
    return {
      names,
      openEngine: () => inChromium.open('openEngine'),
      find: () => Promise.resolve(found),
      close: () => inChromium.close(),
    };
  }
  await chromium?.close();
  const sourceOf = (files: ModelFolder) => ({ kind: 'files', name: files.name, files }) as const;
  const found = { source: sourceOf(folder), adapter: served.adapter && sourceOf(served.adapter) };
  return { names, openEngine: () => localEngine(gpu as string), find: () => Promise.resolve(found), close() {} };
}
