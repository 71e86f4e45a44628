import { unzipSync } from 'fflate';
import { WASM_MEMORY } from '../inference/backends/backend';
import { ADAPTER_WEIGHTS, readAdapterConfig } from '../model/sources/adapter-config';
import { inspectCheckpoint } from '../model/sources/checkpoint';
import { blobFiles, blobsOf } from '../model/sources/files';
import { readHeader } from '../model/sources/safetensors';
import type { AnyRecipe } from '../experiments/training-plan';
import { tuningIn } from '../experiments/tuning';
import type { ModelBytes } from '../training/setup';
import { RECIPE_FILE, recipeIn } from '../training/recipe';
import { TUNING_FILE } from '../training/tuning';
import { assertRunSize } from './saved-run';

/** Several times the largest model that can be trained here. */
const MAX_BYTES = 200e6;

export interface ZippedModel {
  name: string;
  recipe: AnyRecipe;
  files: ModelBytes;
}

/** A tiny model or an adapter as it is exported, also after it has been unpacked and zipped again. */
export async function readModelZip(zipName: string, bytes: Uint8Array): Promise<ZippedModel> {
  let size = 0;
  let entries: [string, Uint8Array][];
  try {
    const isWanted = ({ name, originalSize }: { name: string; originalSize: number }) =>
      /(^|\/)[^./][^/]*\.(json|safetensors)$/.test(name) && (size += originalSize) <= MAX_BYTES;
    entries = Object.entries(unzipSync(bytes, { filter: isWanted }));
  } catch (cause) {
    throw new Error('The zip is damaged, or cut short.', { cause });
  }
  assertRunSize(size, MAX_BYTES);
  const folder = entries
    .map(([path]) => path.split('/'))
    .find((path) => [RECIPE_FILE, TUNING_FILE].includes(path[path.length - 1]))
    ?.slice(0, -1);
  const inFolder = entries.filter(([path]) => path.split('/').slice(0, -1).join() === folder?.join());
  const files = Object.fromEntries(inFolder.map(([path, content]) => [path.replace(/^.*[/\\]/, ''), content.slice()]));
  const name = folder?.at(-1) ?? zipName.replace(/\.zip$/i, '');
  const modelFiles = blobFiles(name, blobsOf(files));
  const tuning = await tuningIn(modelFiles);
  if (tuning) {
    await readAdapterConfig(modelFiles);
    if (!(ADAPTER_WEIGHTS in files)) throw new Error(`It has no ${ADAPTER_WEIGHTS}.`);
    await readHeader(modelFiles, ADAPTER_WEIGHTS);
    return { name, recipe: tuning, files };
  }
  const recipe = await recipeIn(modelFiles);
  if (!recipe)
    throw new Error(`It is a zip, but of no model that was trained here: it has no ${RECIPE_FILE} or ${TUNING_FILE}.`);
  await inspectCheckpoint(modelFiles, 32, WASM_MEMORY);
  return { name, recipe, files };
}
