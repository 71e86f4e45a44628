// What an adapter that was tuned here knows of the model under it. It is kept in its weights' header.
import { createXXHash64 } from 'hash-wasm';
import * as z from 'zod';
import { tryJson } from '../../text/records';
import { ADAPTER_WEIGHTS } from './adapter-config';
import type { ModelFiles } from './files';
import { readMetadata } from './safetensors';

const KEY = 'lengthwise_base';

const baseSchema = z.object({
  version: z.literal(1),
  name: z.string(),
  /** Of a folder, whose name proves nothing: each weights file's hash. */
  hashes: z.record(z.string(), z.string()).optional(),
});
export type TunedBase = z.infer<typeof baseSchema>;

export const baseMetadata = (base: TunedBase) => ({ [KEY]: JSON.stringify(base) });

/** Undefined for another tool's adapter. */
export async function tunedBaseOf(adapter: ModelFiles): Promise<TunedBase | undefined> {
  if (!adapter.sizes.has(ADAPTER_WEIGHTS)) return undefined;
  const metadata = await readMetadata(adapter, ADAPTER_WEIGHTS);
  return baseSchema.safeParse(tryJson(String(metadata[KEY]))).data;
}

/** Of the files as they are stored, so that they are the same at any number of bits. */
export async function weightHashes(files: ModelFiles, names: string[]): Promise<Record<string, string>> {
  const hashes: Record<string, string> = {};
  for (const name of names.filter((file) => /\.(safetensors|gguf)$/i.test(file) && files.sizes.has(file))) {
    const hasher = await createXXHash64();
    const stream = await files.open(name);
    await stream.pipeTo(new WritableStream({ write: (bytes) => void hasher.update(bytes) }));
    hashes[name] = hasher.digest();
  }
  return hashes;
}

/** A base of another name is the user's own choice. One of the same name passes for the adapter's, so it must be. */
export async function assertSameBase(adapter: ModelFiles, base: ModelFiles): Promise<void> {
  const { name, hashes } = (await tunedBaseOf(adapter)) ?? {};
  if (!hashes || name !== base.name) return;
  if (JSON.stringify(await weightHashes(base, Object.keys(hashes))) === JSON.stringify(hashes)) return;
  throw new Error(
    `It was tuned over another model named ${name}, whose weights differ from these. Choose that one, or tune again.`,
  );
}
