// An ONNX export's files in Cache Storage, as they were downloaded.
import * as z from 'zod';
import type { Bits } from '../../compute/matrix';
import { cacheUrl, MANIFEST, onnxCacheName } from './cache-index';
import type { DownloadStash } from './download-stash';
import { blobFiles, type ModelFiles } from './files';

const manifestSchema = z.object({ version: z.literal(1), revision: z.string().optional(), files: z.array(z.string()) });

/** Undefined if any file is missing, or it is of another revision. */
export async function findCachedOnnx(id: string, bits: Bits, wanted?: string): Promise<ModelFiles | undefined> {
  try {
    const stored = (key: string) => caches.match(cacheUrl(key), { cacheName: onnxCacheName(id, bits) });
    const { revision, files } = manifestSchema.parse(await (await stored(MANIFEST))?.json());
    if (wanted && revision !== wanted) return undefined;
    const blobs: Record<string, Blob> = {};
    for (const file of files) {
      const response = await stored(file);
      if (!response) return undefined;
      blobs[file] = await response.blob();
    }
    return { ...blobFiles(id, blobs), revision };
  } catch {
    // Storage that is blocked or unreadable is a cache miss.
    return undefined;
  }
}

/** Tells whether the browser had room. */
export async function keepOnnx(
  { name, revision }: ModelFiles,
  bits: Bits,
  contents: Map<string, Uint8Array<ArrayBuffer>>,
  stash: DownloadStash,
): Promise<boolean> {
  if (typeof caches === 'undefined') return false;
  const cacheName = onnxCacheName(name, bits);
  await stash.abandon();
  try {
    await caches.delete(cacheName);
    const cache = await caches.open(cacheName);
    for (const [file, bytes] of contents) await cache.put(cacheUrl(file), new Response(bytes));
    // The manifest goes last, so that a cache that has one is whole.
    await cache.put(cacheUrl(MANIFEST), Response.json({ version: 1, revision, files: [...contents.keys()] }));
    return true;
  } catch {
    await caches.delete(cacheName).catch(() => false);
    return false;
  }
}
