// Its workers and built-in models are within its own scripts, so a bundler has no files to find but the GPU's runtime.
import { DEFAULT_HUB } from '../model/sources/hub';
import { isHubId } from '../model/sources/model-id';
import type { ModelSource } from '../model/sources/source';
import type { Probes } from '../probes/probes';
import { assertAskable } from '../runs/grid/spec';
import { experimentOver } from '../runs/grid/trained';
import { EMBEDDED_RECIPES } from '../runs/models/embedded';
import { fromBase64 } from '../text/base64';
import type { TrainingEngine } from '../training/training-engine';
import { workerLink } from '../workers/link';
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
  const own = Object.entries(MODEL_FILES).filter(([path]) => path.split('/').at(-2) === name);
  if (own.length === 0) throw new Error('In a page, a model is a Hub id or a built-in one.');
  const files = own.map(async ([path, load]) => [path.replace(/^.*\//, ''), fromBase64(await load())] as const);
  return { kind: 'bytes', name, files: Object.fromEntries(await Promise.all(files)) };
}

export const run: typeof Api.run = async (settings = {}, options = {}) => {
  const recipe = EMBEDDED_RECIPES.get(settings.model ?? '');
  const spec = { experiment: experimentOver({ ...settings }, recipe, (setting) => `The setting "${setting}"`), recipe };
  assertAskable(spec);
  const { hub = DEFAULT_HUB } = options;
  const { model, adapter } = spec.experiment;
  const found = { source: await sourceOf(model, hub), adapter: adapter ? await sourceOf(adapter, hub) : undefined };
  const [engine, probes] = await Promise.all([
    import('../training/engine.worker?worker&inline'),
    import('../probes/probes.worker?worker&inline'),
  ]);
  const machine = {
    // A worker that has no address of its own is told by its name where the runtime is.
    openEngine: () =>
      workerLink<TrainingEngine>(new engine.default({ name: JSON.stringify(GPU_RUNTIME_URLS) }), 'engine'),
    find: () => Promise.resolve(found),
  };
  return runOn(machine, () => workerLink<Probes>(new probes.default(), 'probe'), spec, options);
};
