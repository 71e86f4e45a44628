import type { Platform } from '../../src/inference/backends/backend';
import { Engine } from '../../src/inference/engine';
import { blobsOf } from '../../src/model/sources/files';
import { WasmNetwork } from '../../src/compute/wasm/wasm-network';
import { Lab, type LabHead } from '../../src/runs/lab/lab';
import { planLab, type LabSource } from '../../src/runs/lab/plan';
import { LAB_DEFAULTS, type LabSettings } from '../../src/runs/lab/settings';
import type { LabProbesLink } from '../../src/probes/lab/lab-client';
import { LabProbes } from '../../src/probes/lab/lab-probes';
import type { Recipe } from '../../src/training/recipe';

const platform: Platform = {
  findAdapter: () => Promise.resolve('Node has no WebGPU.'),
  openGpu: () => Promise.reject(new Error('Node has no WebGPU.')),
  openWasm: (layout) => new WasmNetwork(layout),
  isolated: false,
  threads: 1,
};

/** A whole lab run in Node, without the page and its workers. */
export async function runLab(
  files: Record<string, Uint8Array<ArrayBuffer>>,
  sources: LabSource[],
  changes: Partial<LabSettings> = {},
  recipe?: Recipe,
) {
  const settings: LabSettings = { ...LAB_DEFAULTS, model: 'test', adapter: '', bits: 32, backend: 'wasm', ...changes };
  const engine = new Engine(platform);
  await engine.prepare({
    ...settings,
    adapter: undefined,
    source: { kind: 'folder', name: 'test', files: blobsOf(files) },
  });
  const model = await engine.load(() => undefined);
  const probes = new LabProbes();
  const link = { call: async (use) => use(probes as never), close: () => undefined } satisfies LabProbesLink;
  const head: LabHead = { version: 1, settings, sources, model, recipe, flagged: [] };
  const lab = new Lab(head, await planLab(sources, settings, recipe), link, () => undefined);
  const { error } = await lab.runOn(engine);
  if (error) throw new Error(error);
  return { lab, engine };
}
