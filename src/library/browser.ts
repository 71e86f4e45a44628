// Its workers and built-in models are within its own scripts, so a bundler has no files to find but the GPU's runtime.
import type { EngineName } from '../inference/backends/backend';
import type { Engine } from '../inference/engine';
import { DEFAULT_HUB, isHubId } from '../model/sources/model-id';
import type { ModelSource } from '../model/sources/source';
import type { Probes } from '../probes/probes';
import { assertAskable } from '../experiments/spec';
import { experimentOver } from '../experiments/trained';
import { EMBEDDED_RECIPES } from '../experiments/models/embedded';
import { fromBase64 } from '../text/base64';
import { linkOver, workerLink, type Link, type Methods } from '../workers/link';
import { runOn } from './common';
import type * as Api from './lengthwise';

export { addTask, items, report, score } from './common';

/** The build fills it in. */
declare const GPU_RUNTIME_URLS: URL[];

const MODEL_FILES = import.meta.glob<string>(['../../models/*/*', '!**/recipe.json'], {
  query: '?base64',
  import: 'default',
});

async function sourceOf(name: string, endpoint: string): Promise<ModelSource> {
  if (isHubId(name)) return { kind: 'hub', name, endpoint };
  const ofModel = Object.entries(MODEL_FILES).filter(([path]) => path.split('/').at(-2) === name);
  if (ofModel.length === 0) throw new Error('In a page, a model is a Hub id or a built-in one.');
  const files = ofModel.map(async ([path, load]) => [path.replace(/^.*\//, ''), fromBase64(await load())] as const);
  return { kind: 'bytes', name, files: Object.fromEntries(await Promise.all(files)) };
}

const ENGINE_WORKERS = {
  lengthwise: () => import('../training/engine.worker?worker&inline'),
  'transformers.js': () => import('../inference/onnx/transformers.worker?worker&inline'),
  endpoint: () => import('../inference/endpoint/endpoint.worker?worker&inline'),
};

/** Its script is fetched with its first call. */
function openEngine(name: EngineName): Link<Engine> {
  // A worker that has no address of its own is told by its name where the runtime is.
  const opened = ENGINE_WORKERS[name]().then((worker) =>
    workerLink<Engine>(new worker.default({ name: JSON.stringify(GPU_RUNTIME_URLS) }), 'engine'),
  );
  const call = async (method: string, given: unknown[]) => ((await opened) as unknown as Methods)[method](...given);
  return linkOver<Engine>('engine', call, () => opened.then((link) => link.close()).catch(() => undefined)).link;
}

export const run: typeof Api.run = async (settings = {}, options = {}) => {
  const recipe = settings.endpoint === undefined ? EMBEDDED_RECIPES.get(settings.model ?? '') : undefined;
  const spec = { experiment: experimentOver({ ...settings }, recipe, (setting) => `The setting "${setting}"`), recipe };
  assertAskable(spec);
  const { hub = DEFAULT_HUB, apiKey } = options;
  const { model, adapter, endpoint } = spec.experiment;
  const source: ModelSource = endpoint
    ? { kind: 'endpoint', name: model, url: endpoint, key: apiKey }
    : await sourceOf(model, hub);
  const found = { source, adapter: adapter ? await sourceOf(adapter, hub) : undefined };
  const probes = await import('../probes/probes.worker?worker&inline');
  const machine = { openEngine, find: () => Promise.resolve(found) };
  return runOn(machine, () => workerLink<Probes>(new probes.default(), 'probe'), spec, options);
};
