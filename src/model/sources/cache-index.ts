import type { Bits } from '../../compute/matrix';

/** Other kinds of entries would take a new prefix. The manifest has a version of its own. */
const PREFIX = 'lengthwise-model-v1';
const ONNX_PREFIX = 'lengthwise-onnx-v1';
const STASH_PREFIX = 'lengthwise-download-v1';
export const MANIFEST = 'manifest.json';

export interface CacheEntry {
  /** In Cache Storage. */
  name: string;
  id: string;
  /** Undefined for the pieces of a download. */
  bits?: number;
  isOnnx?: boolean;
  isWhole: boolean;
}

export function cacheName(id: string, bits: Bits): string {
  return `${PREFIX} ${id} ${bits}`;
}

export function onnxCacheName(id: string, bits: Bits): string {
  return `${ONNX_PREFIX} ${id} ${bits}`;
}

export function stashName(id: string): string {
  return `${STASH_PREFIX} ${id}`;
}

/** Cache Storage wants URLs as keys. These are never fetched. */
export function cacheUrl(key: string): string {
  return `https://lengthwise.invalid/${key}`;
}

async function isWhole(name: string): Promise<boolean> {
  return (await caches.match(cacheUrl(MANIFEST), { cacheName: name })) !== undefined;
}

/** The models that this browser holds, and what unfinished downloads have left. */
export async function listCached(): Promise<CacheEntry[]> {
  const entries: CacheEntry[] = [];
  try {
    for (const name of await caches.keys()) {
      const [prefix, id, bits] = name.split(' ');
      const isOnnx = prefix === ONNX_PREFIX;
      if (prefix === PREFIX || isOnnx)
        entries.push({ name, id, bits: Number(bits), isOnnx, isWhole: await isWhole(name) });
      if (prefix === STASH_PREFIX) entries.push({ name, id, isWhole: false });
    }
  } catch {
    // Storage is blocked, so nothing is held.
  }
  return entries;
}

export async function cachedBytes(name: string): Promise<number> {
  let bytes = 0;
  // A blob stays on disk, so this reads no weights.
  for (const response of await (await caches.open(name)).matchAll()) bytes += (await response.blob()).size;
  return bytes;
}

/** Frees what a cancelled download left. */
export async function discardUnfinished(id: string): Promise<void> {
  for (const entry of await listCached()) if (entry.id === id && !entry.isWhole) await caches.delete(entry.name);
}
