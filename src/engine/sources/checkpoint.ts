import * as z from 'zod';
import { sum } from '../../stats/series';
import { formatBytes } from '../../text/units';
import { readArchitecture, type Architecture } from '../model/architecture';
import { DOCUMENT_NAMES, parseJson, type DocumentName, type ModelDocuments } from '../model/documents';
import { BIT_WIDTHS, type Bits, type Matrix } from '../model/matrix';
import { weightBytes, weightShapes, type Weights } from '../model/weights';
import { ADAPTER_CONFIG } from './adapter-config';
import { readText, type ModelFiles } from './files';
import { assertReadableAs, readHeader, readMatrices } from './safetensors';

/** The most weight bytes that a backend can hold, and how to name that limit to the user. */
export interface MemoryLimit {
  bytes: number;
  holder: string;
}

export interface LoadedWeights {
  documents: ModelDocuments;
  weights: Weights;
}

/** A checkpoint that has passed every check that needs no download of its weights. */
export interface Checkpoint {
  name: string;
  revision?: string;
  architecture: Architecture;
  /** The files that `read` reads, and their total size. */
  files: string[];
  bytes: number;
  read: (
    onBytes?: (count: number) => void,
    onMatrix?: (name: string, matrix: Matrix) => Promise<void>,
  ) => Promise<LoadedWeights>;
}

const SINGLE_FILE = 'model.safetensors';
const INDEX_FILE = 'model.safetensors.index.json';

export async function inspectCheckpoint(files: ModelFiles, bits: Bits, limit: MemoryLimit): Promise<Checkpoint> {
  const has = (file: string) => files.sizes.has(file);
  if (!has('config.json')) throw new Error(`It has no config.json. ${formatHint(files)}`);
  const architecture = readArchitecture(parseJson('config.json', await readText(files, 'config.json'), z.unknown()));
  assertFits(architecture, bits, limit);
  if (!has(SINGLE_FILE) && !has(INDEX_FILE)) throw new Error(`It has no ${SINGLE_FILE}. ${formatHint(files)}`);
  if (!has('tokenizer.json')) throw new Error('It has no tokenizer.json. Save the tokenizer with transformers first.');

  const shardNames = has(SINGLE_FILE) ? [SINGLE_FILE] : await listShards(files);
  const shards = await Promise.all(shardNames.map(async (file) => ({ file, tensors: await readHeader(files, file) })));
  const stored = new Map(shards.flatMap(({ tensors }) => tensors.map((tensor) => [tensor.name, tensor])));
  const shapes = weightShapes(architecture, bits);
  for (const [name, shape] of shapes) {
    const tensor = stored.get(name);
    if (!tensor) throw new Error(`Its weights lack ${name}, which config.json implies.`);
    assertReadableAs(tensor, shape);
  }

  const documentNames = DOCUMENT_NAMES.filter(has);
  const needed = [...documentNames, ...(has(SINGLE_FILE) ? [] : [INDEX_FILE]), ...shardNames];
  return {
    name: files.name,
    revision: files.revision,
    architecture,
    files: needed,
    bytes: sum(needed.map((file) => files.sizes.get(file) ?? 0)),
    async read(onBytes, onMatrix) {
      const documents = await readDocuments(files, documentNames, onBytes);
      const weights: Weights = new Map();
      for (const { file, tensors } of shards) {
        for (const entry of await readMatrices(files, file, tensors, shapes, onBytes, onMatrix)) weights.set(...entry);
      }
      return { documents, weights };
    },
  };
}

export async function readDocuments(files: ModelFiles, names: DocumentName[], onBytes?: (count: number) => void) {
  const documents: ModelDocuments = {};
  for (const name of names) documents[name] = await readText(files, name, onBytes);
  return documents;
}

export function assertFits(architecture: Architecture, bits: Bits, limit: MemoryLimit): void {
  const needed = weightBytes(architecture, bits);
  if (needed <= limit.bytes) return;
  const fitting = BIT_WIDTHS.findLast((fewer) => weightBytes(architecture, fewer) <= limit.bytes);
  throw new Error(
    `It is too large: its weights take ${formatBytes(needed)} at ${bits} bits, and ${limit.holder} holds ` +
      `${formatBytes(limit.bytes)}. ${fitting ? `It fits at ${fitting} bits.` : 'Choose a smaller model.'}`,
  );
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
  const names = [...sizes.keys()];
  if (names.includes(ADAPTER_CONFIG)) return 'This is an adapter: give it as the adapter, over its base model.';
  if (names.some((name) => name.endsWith('.gguf'))) return 'GGUF files are not read: use the safetensors checkpoint.';
  return 'Lengthwise reads checkpoints as transformers saves them, with safetensors weights.';
}
