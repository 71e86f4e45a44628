import * as z from 'zod';
import type { Bits } from '../../compute/matrix';
import { sum } from '../../stats/series';
import { readArchitecture } from '../architecture';
import { DOCUMENT_NAMES, parseJson, type DocumentName, type ModelDocuments } from '../documents';
import { assertFits, EMBEDDING, HEAD, layoutOf, TooManyBits, type MemoryLimit } from '../weights';
import { ADAPTER_CONFIG } from './adapter-config';
import { readText, type FileStream, type ModelFiles, type OnBytes, WEIGHTS_FILE } from './files';
import { inspectGguf } from './gguf/gguf';
import { ggufFiles, onnxFiles } from './file-names';
import { Denied, OnnxExport, Passing } from './refusals';
import { repeatsEmbedding } from './repeated-head';
import { assertReadableAs, readHeader, readMatrices } from './safetensors';

const INDEX_FILE = 'model.safetensors.index.json';
const UNTIED =
  'Its config says that the head is the embedding, but it stores a head that differs. The stored one is used.';

/** Makes every check that needs no download of the weights. Throws `OnnxExport` where that is the way left to run it. */
export async function inspectCheckpoint(files: ModelFiles, bits: Bits, limit: MemoryLimit): Promise<FileStream> {
  const has = (file: string) => files.sizes.has(file);
  const hasWeights = has(WEIGHTS_FILE) || has(INDEX_FILE);
  const orExport = (error: unknown): never => {
    const isCurable = error instanceof Passing || error instanceof Denied || error instanceof TooManyBits;
    throw onnxFiles(files).length > 0 && !isCurable ? new OnnxExport(files.original) : error;
  };
  if (!hasWeights && ggufFiles(files).length > 0) return inspectGguf(files, bits, limit).catch(orExport);
  // Past this, a fault is one of damaged files, which an export beside them must not hide.
  const { config, architecture } = await runnableConfig(files, hasWeights, bits, limit).catch(orExport);
  if (!has('tokenizer.json')) throw new Error('It has no tokenizer.json. Save the tokenizer with transformers first.');

  const shardNames = has(WEIGHTS_FILE) ? [WEIGHTS_FILE] : await listShards(files);
  const shards = await Promise.all(shardNames.map(async (file) => ({ file, tensors: await readHeader(files, file) })));
  const stored = new Map(
    shards.flatMap(({ file, tensors }) => tensors.map((tensor) => [tensor.name, { ...tensor, file }])),
  );
  const embedding = stored.get(EMBEDDING);
  const head = stored.get(HEAD);
  // Merging a LoRA that trained the head unties it, and leaves the config as it was.
  const isUntied = architecture.tiedHead && embedding && head && !(await repeatsEmbedding(files, embedding, head));
  const layout = layoutOf(isUntied ? { ...architecture, tiedHead: false } : architecture, bits);
  assertFits(layout, limit);
  for (const [name, shape] of layout.shapes) {
    const tensor = stored.get(name);
    if (!tensor) throw new Error(`Its weights lack ${name}, which config.json implies.`);
    assertReadableAs(tensor, shape);
  }

  const documentNames = DOCUMENT_NAMES.filter(has);
  const needed = [...documentNames, ...(has(WEIGHTS_FILE) ? [] : [INDEX_FILE]), ...shardNames];
  return {
    name: files.name,
    revision: files.revision,
    layout,
    notes: isUntied ? [UNTIED] : [],
    files: needed,
    bytes: sum(needed.map((file) => files.sizes.get(file) ?? 0)),
    async read(put, onBytes) {
      const documents = await readDocuments(files, documentNames, onBytes);
      for (const { file, tensors } of shards) await readMatrices(files, file, tensors, layout.shapes, put, onBytes);
      return isUntied
        ? { ...documents, 'config.json': JSON.stringify({ ...config, tie_word_embeddings: false }) }
        : documents;
    },
  };
}

export async function readDocuments(files: ModelFiles, names: DocumentName[], onBytes?: OnBytes) {
  const documents: ModelDocuments = {};
  for (const name of names) documents[name] = await readText(files, name, onBytes);
  return documents;
}

async function runnableConfig(files: ModelFiles, hasWeights: boolean, bits: Bits, limit: MemoryLimit) {
  if (!files.sizes.has('config.json')) throw new Error(`It has no config.json. ${formatHint(files)}`);
  const config = parseJson('config.json', await readText(files, 'config.json'), z.looseObject({}));
  const architecture = readArchitecture(config);
  assertFits(layoutOf(architecture, bits), limit);
  if (!hasWeights) throw new Error(`It has no ${WEIGHTS_FILE}. ${formatHint(files)}`);
  return { config, architecture };
}

async function listShards(files: ModelFiles): Promise<string[]> {
  const schema = z.object({ weight_map: z.record(z.string(), z.string()) });
  const shards = [
    ...new Set(Object.values(parseJson(INDEX_FILE, await readText(files, INDEX_FILE), schema).weight_map)),
  ];
  const absent = shards.find((shard) => !files.sizes.has(shard) || /[/\\]/.test(shard));
  if (absent !== undefined) throw new Error(`Its index names ${absent}, which is not there.`);
  return shards;
}

function formatHint({ sizes }: ModelFiles): string {
  if (sizes.has(ADAPTER_CONFIG)) return 'This is an adapter: give it as the adapter, over its base model.';
  return 'Lengthwise reads checkpoints as transformers saves them, with safetensors weights, GGUF files and ONNX exports.';
}
