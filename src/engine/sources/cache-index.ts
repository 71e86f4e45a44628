import type { Bits } from '../model/matrix';

/** The version is part of the name. A new format takes a new prefix, and must still read this one. */
const PREFIX = 'lengthwise-model-v1';
export const MANIFEST = 'manifest.json';

export interface CacheEntry {
  id: string;
  bits: number;
}

export function cacheName(id: string, bits: Bits): string {
  return `${PREFIX} ${id} ${bits}`;
}

/** Cache Storage wants URLs as keys. These are never fetched. */
export function cacheUrl(key: string): string {
  return `https://lengthwise.invalid/${key}`;
}

async function isWhole(name: string): Promise<boolean> {
  return (await caches.match(cacheUrl(MANIFEST), { cacheName: name })) !== undefined;
}

/** The models that this browser holds whole. */
export async function listCached(): Promise<CacheEntry[]> {
  const entries: CacheEntry[] = [];
  try {
    for (const name of await caches.keys()) {
      const [prefix, id, bits] = name.split(' ');
      if (prefix === PREFIX && (await isWhole(name))) entries.push({ id, bits: Number(bits) });
    }
  } catch {
    // Storage is blocked, so nothing is held.
  }
  return entries;
}

/** Frees what a cancelled download left. */
export async function discardIfPartial(id: string, bits: Bits): Promise<void> {
  try {
    if (!(await isWhole(cacheName(id, bits)))) await caches.delete(cacheName(id, bits));
  } catch {
    // Storage is blocked, so nothing was left.
  }
}
