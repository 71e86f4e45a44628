import { statSync } from 'node:fs';
import { totalmem } from 'node:os';
import { basename, dirname } from 'node:path';
import type { Bits } from '../compute/matrix';
import { gpuMemory, WASM_MEMORY } from '../inference/backends/backend';
import { inspectAdapter } from '../model/sources/adapter';
import { ADAPTER_CONFIG, isAdapter, readAdapterConfig } from '../model/sources/adapter-config';
import { inspectCheckpoint } from '../model/sources/checkpoint';
import { isGguf, unnamedGgufs, type ModelFiles } from '../model/sources/files';
import { readGgufName, taggedFiles } from '../model/sources/file-names';
import { isHubId } from '../model/sources/model-id';
import { assertOnnxFits, inspectOnnx, ONNX_ON_WASM } from '../model/sources/onnx-export';
import { OnnxExport } from '../model/sources/refusals';
import { tunedBaseOf } from '../model/sources/tuned-base';
import { TooManyBits, type Layout, type MemoryLimit } from '../model/weights';
import { EMBEDDED_RECIPES } from '../experiments/models/embedded';
import { needsOriginal } from '../experiments/models/engines';
import { tuningIn, type Tuning } from '../experiments/tuning';
import { messageOf } from '../text/errors';
import { recipeIn, type Recipe } from '../training/recipe';
import { blameInput, InputError } from './errors';
import { cachedSnapshot } from './hub-cache';
import { folderOf, modelFolder, type ModelFolder } from './model-folder';
import { withItsTask } from './own-task';
import { whereIs } from './remembered-paths';

type Inspect = (files: ModelFiles) => Promise<{ files: string[] }>;
type OnProgress = (line: string) => void;

/** What the server adds to the page. */
export interface Served {
  builtIn?: string;
  folder?: ModelFolder;
  recipe?: Recipe;
  adapter?: ModelFolder;
  /** The folder runs on transformers.js, and so only in a browser. */
  isOnnx?: boolean;
}

export const machineGpuMemory = (): MemoryLimit => gpuMemory(totalmem());

/** The folder or GGUF file named, or a Hub id's snapshot. `inspect` throws for files that cannot be used. */
function findFolder(name: string, inspect: Inspect, onProgress: OnProgress): Promise<ModelFolder> {
  return blameInput(`Cannot load ${name}`, async () => {
    const stats = statSync(name, { throwIfNoEntry: false });
    // A repository's name may end that way too.
    if (!stats && /\.gguf$/i.test(name) && isFolder(dirname(name))) throw new Error('There is no such file.');
    if (!stats && isHubId(name)) return cachedSnapshot(name, inspect, onProgress);
    if (!stats) throw new Error('It is neither a folder nor a Hub id of the form owner/name.');
    const folder = await (stats.isDirectory() ? withGgufsNamed(modelFolder(name)) : ggufFolder(name));
    await inspect(folder);
    return folder;
  });
}

async function withGgufsNamed(folder: ModelFolder): Promise<ModelFolder> {
  const unnamed = await unnamedGgufs(folder);
  return unnamed.size > 0 ? folderOf(folder.path, unnamed) : folder;
}

/** That one file, with any further parts. */
async function ggufFolder(path: string): Promise<ModelFolder> {
  const parent = dirname(path);
  const file = basename(path);
  if (/\.gguf$/i.test(file)) return taggedFiles(modelFolder(parent, readGgufName(file).whole), file);
  const folder = folderOf(parent, new Map([[`${file}.gguf`, file]]));
  if (await isGguf(folder, `${file}.gguf`)) return { ...folder, name: file };
  throw new Error('It is a file, and no GGUF one. Give a GGUF file, or the folder that holds config.json.');
}

/** Of a built-in model, or of a folder that training wrote. A folder wins where the names clash, and a server's name is neither. */
export async function localRecipe({
  model,
  endpoint,
}: {
  model?: unknown;
  endpoint?: unknown;
}): Promise<Recipe | undefined> {
  if (typeof model !== 'string' || endpoint !== undefined) return undefined;
  return isFolder(model)
    ? withItsTask(await blameInput(`Cannot load ${model}`, () => recipeIn(modelFolder(model))))
    : EMBEDDED_RECIPES.get(model);
}

/** Of a folder that tuning wrote. */
export async function localTuning(path: unknown): Promise<Tuning | undefined> {
  if (typeof path !== 'string' || !isFolder(path)) return undefined;
  return withItsTask(await blameInput(`Cannot load ${path}`, () => tuningIn(modelFolder(path))));
}

/** An adapter may be given as the model too. */
export async function tuningNamed({
  model,
  adapter,
  endpoint,
}: Partial<Record<'model' | 'adapter' | 'endpoint', unknown>>) {
  return endpoint === undefined ? ((await localTuning(adapter)) ?? localTuning(model)) : undefined;
}

/** Finds the model and its adapter. An adapter that comes alone goes over the base that it names. */
export async function findServed(
  { model, adapter, bits, isNative }: { model?: string; adapter?: string; bits: Bits; isNative?: boolean },
  limit: MemoryLimit,
  onProgress: OnProgress,
): Promise<Served & { layout?: Layout }> {
  if (model && !adapter && isFolder(model) && isAdapter(modelFolder(model))) {
    adapter = model;
    model = undefined;
  }
  const isImplied = model === undefined;
  model ??= adapter ? await baseOf(adapter, onProgress) : undefined;
  if (model === undefined) return {};
  const recipe = await localRecipe({ model });
  if (recipe && adapter) throw new InputError(`An adapter goes over a pretrained model, and ${model} is a tiny one.`);
  if (recipe && !isFolder(model)) return { builtIn: model };
  let layout: Layout | undefined;
  const inspectBase = async (files: ModelFiles) => {
    try {
      const checkpoint = await inspectCheckpoint(files, bits, limit);
      ({ layout } = checkpoint);
      return checkpoint;
    } catch (cause) {
      if (!(cause instanceof OnnxExport)) throw cause;
      if (isNative || adapter) throw new Error(needsOriginal(cause.original), { cause });
      const exported = await inspectOnnx(files, bits);
      assertOnnxFits(exported, limit === WASM_MEMORY ? ONNX_ON_WASM : limit);
      return exported;
    }
  };
  const folder = await findFolder(model, inspectBase, onProgress).catch((cause: unknown) => {
    if (!isImplied) throw cause;
    throw new InputError(
      `${messageOf(cause)} This is the base that the adapter names. To use another, give --model and --adapter.`,
      { cause },
    );
  });
  const inspect = async (files: ModelFiles) => inspectAdapter(files, await inspectCheckpoint(folder, bits, limit));
  return {
    folder,
    recipe,
    layout,
    isOnnx: !layout,
    adapter: adapter ? await findFolder(adapter, inspect, onProgress) : undefined,
  };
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
    const named = (await readAdapterConfig(files)).base_model_name_or_path ?? '';
    const tuned = await tunedBaseOf(files);
    base = tuned ? whereIs(tuned) : named;
    if (!base) throw new Error('It does not name its base model. Give that with --model.');
    return { files: [ADAPTER_CONFIG] };
  };
  await findFolder(adapter, inspect, onProgress);
  return base;
}
