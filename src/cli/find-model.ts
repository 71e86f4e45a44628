import { statSync } from 'node:fs';
import { totalmem } from 'node:os';
import { basename, dirname } from 'node:path';
import type { Bits } from '../compute/matrix';
import { gpuMemory } from '../inference/backends/backend';
import { inspectAdapter } from '../model/sources/adapter';
import { ADAPTER_CONFIG, isAdapter, readAdapterConfig } from '../model/sources/adapter-config';
import { inspectCheckpoint } from '../model/sources/checkpoint';
import type { ModelFiles } from '../model/sources/files';
import { isHubId, readGgufName, taggedFiles } from '../model/sources/model-id';
import { TooManyBits, type Layout, type MemoryLimit } from '../model/weights';
import { EMBEDDED_RECIPES } from '../runs/models/embedded';
import { tuningIn, type Tuning } from '../runs/training/tuning';
import { messageOf } from '../text/errors';
import { recipeIn, type Recipe } from '../training/recipe';
import { blameInput, InputError } from './errors';
import { cachedSnapshot } from './hub-cache';
import { modelFolder, type ModelFolder } from './model-folder';

type Inspect = (files: ModelFiles) => Promise<{ files: string[] }>;
type OnProgress = (line: string) => void;

/** What the server adds to the page. */
export interface Served {
  builtIn?: string;
  folder?: ModelFolder;
  recipe?: Recipe;
  adapter?: ModelFolder;
}

export const machineGpuMemory = (): MemoryLimit => gpuMemory(totalmem());

/** The folder or GGUF file named, or a Hub id's snapshot. `inspect` throws for files that cannot be used. */
function findFolder(name: string, inspect: Inspect, onProgress: OnProgress): Promise<ModelFolder> {
  return blameInput(`Cannot load ${name}`, async () => {
    const stats = statSync(name, { throwIfNoEntry: false });
    const isGguf = /\.gguf$/i.test(name);
    // A repository's name may end that way too.
    if (!stats && isGguf && isFolder(dirname(name))) throw new Error('There is no such file.');
    if (!stats && isHubId(name)) return cachedSnapshot(name, inspect, onProgress);
    if (!stats) throw new Error('It is neither a folder nor a Hub id of the form owner/name.');
    if (!stats.isDirectory() && !isGguf)
      throw new Error('It is a file. Give a GGUF file, or the folder that holds config.json.');
    const folder = stats.isDirectory()
      ? modelFolder(name)
      : taggedFiles(modelFolder(dirname(name), readGgufName(basename(name)).whole), basename(name));
    await inspect(folder);
    return folder;
  });
}

/** Of a built-in model, or of a folder that training wrote. A folder wins where the names clash. */
export async function localRecipe(model: string): Promise<Recipe | undefined> {
  return isFolder(model)
    ? blameInput(`Cannot load ${model}`, () => recipeIn(modelFolder(model)))
    : EMBEDDED_RECIPES.get(model);
}

/** Of a folder that tuning wrote. */
export async function localTuning(path: unknown): Promise<Tuning | undefined> {
  if (typeof path !== 'string' || !isFolder(path)) return undefined;
  return blameInput(`Cannot load ${path}`, () => tuningIn(modelFolder(path)));
}

/** Finds the model and its adapter. An adapter that comes alone goes over the base that it names. */
export async function findServed(
  { model, adapter, bits }: { model?: string; adapter?: string; bits: Bits },
  limit: MemoryLimit,
  onProgress: OnProgress,
): Promise<Served & { layout?: Layout }> {
  if (model && !adapter && isFolder(model) && isAdapter(modelFolder(model))) [model, adapter] = [undefined, model];
  const isImplied = model === undefined;
  model ??= adapter ? await baseOf(adapter, onProgress) : undefined;
  if (model === undefined) return {};
  const recipe = await localRecipe(model);
  if (recipe && adapter) throw new InputError(`An adapter goes over a pretrained model, and ${model} is a tiny one.`);
  if (recipe && !isFolder(model)) return { builtIn: model };
  let layout: Layout | undefined;
  const inspectBase = async (files: ModelFiles) => {
    const checkpoint = await inspectCheckpoint(files, bits, limit);
    ({ layout } = checkpoint);
    return checkpoint;
  };
  const folder = await findFolder(model, inspectBase, onProgress).catch((cause: unknown) => {
    if (!isImplied) throw cause;
    throw new InputError(
      `${messageOf(cause)} This is the base that the adapter names. To use another, give --model and --adapter.`,
      { cause },
    );
  });
  const inspect = async (files: ModelFiles) => inspectAdapter(files, await inspectCheckpoint(folder, bits, limit));
  return { folder, recipe, layout, adapter: adapter ? await findFolder(adapter, inspect, onProgress) : undefined };
}

/** The page opens at 8 bits, but a model that runs only at 4 is still worth serving. */
export function findToServe(names: { model?: string; adapter?: string }, onProgress: OnProgress): Promise<Served> {
  const servedAt = (bits: Bits) => findServed({ ...names, bits }, machineGpuMemory(), onProgress);
  return servedAt(8).catch((error: unknown) => (wouldFitSmaller(error) ? servedAt(4) : Promise.reject(error as Error)));
}

function wouldFitSmaller(error: unknown): boolean {
  return error instanceof TooManyBits || (error instanceof Error && wouldFitSmaller(error.cause));
}

function isFolder(path: string): boolean {
  return Boolean(statSync(path, { throwIfNoEntry: false })?.isDirectory());
}

async function baseOf(adapter: string, onProgress: OnProgress): Promise<string> {
  let base = '';
  const inspect = async (files: ModelFiles) => {
    base = (await readAdapterConfig(files)).base_model_name_or_path ?? '';
    if (!base) throw new Error('It does not name its base model. Give that with --model.');
    return { files: [ADAPTER_CONFIG] };
  };
  await findFolder(adapter, inspect, onProgress);
  return base;
}
