import * as z from 'zod';
import { readArchitecture } from '../model/architecture';
import { DOCUMENT_NAMES, parseDocument } from '../model/documents';
import { matrixBytes, type Bits, type Matrix } from '../model/matrix';
import { weightShapes, type Weights } from '../model/weights';
import { cacheName, cacheUrl, MANIFEST } from './cache-index';
import type { Checkpoint, LoadedWeights } from './checkpoint';

const manifestSchema = z.object({
  revision: z.string().optional(),
  documents: z.partialRecord(z.enum(DOCUMENT_NAMES), z.string()),
});

export type CachedModel = Pick<Checkpoint, 'name' | 'revision' | 'architecture' | 'read'>;

/** The model as an earlier visit left it, or undefined if any part of it is missing. */
export async function findCached(id: string, bits: Bits): Promise<CachedModel | undefined> {
  try {
    if (!(await caches.has(cacheName(id, bits)))) return undefined;
    const cache = await caches.open(cacheName(id, bits));
    const { revision, documents } = manifestSchema.parse(await (await cache.match(cacheUrl(MANIFEST)))?.json());
    const architecture = readArchitecture(parseDocument(documents, 'config.json', z.unknown()));
    const shapes = weightShapes(architecture, bits);
    const stored = new Set((await cache.keys()).map(({ url }) => url));
    if (![...shapes.keys()].every((name) => stored.has(cacheUrl(name)))) return undefined;

    const read = async (onBytes?: (count: number) => void) => {
      const weights: Weights = new Map();
      for (const [name, shape] of shapes) {
        const buffer = await (await cache.match(cacheUrl(name)))?.arrayBuffer().catch(() => undefined);
        if (buffer?.byteLength !== matrixBytes(shape)) {
          await caches.delete(cacheName(id, bits));
          throw new Error('The copy kept in this browser was damaged, and is now deleted. Run again to download it.');
        }
        weights.set(name, { ...shape, bytes: new Uint8Array(buffer) });
        onBytes?.(buffer.byteLength);
      }
      return { documents, weights };
    };
    return { name: id, revision, architecture, read };
  } catch {
    // Storage that is blocked or unreadable is a cache miss.
    return undefined;
  }
}

/** Reads the checkpoint and keeps it. Where storage refuses, the model still loads, and `kept` is false. */
export async function readAndKeep(
  checkpoint: Checkpoint,
  bits: Bits,
  onBytes: (count: number) => void,
): Promise<LoadedWeights & { kept: boolean }> {
  const name = cacheName(checkpoint.name, bits);
  let kept = typeof caches !== 'undefined';
  const discard = async () => {
    if (kept) await caches.delete(name).catch(() => false);
    kept = false;
  };
  const put = async (key: string, body: BodyInit) => {
    if (kept)
      await caches
        .open(name)
        .then((cache) => cache.put(cacheUrl(key), new Response(body)))
        .catch(discard);
  };
  try {
    const loaded = await checkpoint.read(onBytes, (tensor: string, matrix: Matrix) => put(tensor, matrix.bytes));
    // The manifest goes last, so that a cache that has one is whole.
    await put(MANIFEST, JSON.stringify({ revision: checkpoint.revision, documents: loaded.documents }));
    return { ...loaded, kept };
  } catch (error) {
    await discard();
    throw error;
  }
}
