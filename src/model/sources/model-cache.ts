import * as z from 'zod';
import { matrixBytes, type Bits } from '../../compute/matrix';
import { readArchitecture } from '../architecture';
import { DOCUMENT_NAMES, parseDocument } from '../documents';
import { layoutOf, widenedIn } from '../weights';
import { cacheName, cacheUrl, MANIFEST } from './cache-index';
import type { DownloadStash } from './download-stash';
import type { WeightStream } from './files';

const VERSION = 2;
const manifestSchema = z.object({
  version: z.literal([1, VERSION]).default(1),
  quantization: z.string().optional(),
  original: z.string().optional(),
  widened: z.array(z.string()).default([]),
  notes: z.array(z.string()).default([]),
  revision: z.string().optional(),
  documents: z.partialRecord(z.enum(DOCUMENT_NAMES), z.string()),
});

/** Tensors that are fetched while the last is put in place. */
const READ_AHEAD = 4;

/** The model as an earlier visit left it, or undefined if any part of it is missing or it is of another revision. */
export async function findCached(id: string, bits: Bits, wanted?: string): Promise<WeightStream | undefined> {
  try {
    if (!(await caches.has(cacheName(id, bits)))) return undefined;
    const cache = await caches.open(cacheName(id, bits));
    const manifest = manifestSchema.parse(await (await cache.match(cacheUrl(MANIFEST)))?.json());
    const { revision, documents, quantization, original, widened, notes } = manifest;
    if (wanted && revision !== wanted) return undefined;
    const architecture = readArchitecture(parseDocument(documents, 'config.json', z.unknown()));
    const layout = layoutOf(architecture, bits, widened);
    const tensors = [...layout.shapes];
    const stored = new Set((await cache.keys()).map(({ url }) => url));
    if (!tensors.every(([name]) => stored.has(cacheUrl(name)))) return undefined;

    const fetchTensor = ([name]: (typeof tensors)[number]) =>
      cache
        .match(cacheUrl(name))
        .then((response) => response?.arrayBuffer())
        .catch(() => undefined);
    const read: WeightStream['read'] = async (put, onBytes) => {
      const coming = tensors.slice(0, READ_AHEAD).map(fetchTensor);
      for (const [index, [name, shape]] of tensors.entries()) {
        const buffer = await coming.shift();
        coming.push(...tensors.slice(index + READ_AHEAD, index + READ_AHEAD + 1).map(fetchTensor));
        if (buffer?.byteLength !== matrixBytes(shape)) {
          await caches.delete(cacheName(id, bits));
          throw new Error('The copy kept in this browser was damaged, and is now deleted. Run again to download it.');
        }
        await put(name, { ...shape, bytes: new Uint8Array(buffer) });
        onBytes?.(buffer.byteLength);
      }
      return documents;
    };
    return { name: id, revision, layout, quantization, original, notes, read };
  } catch {
    // Storage that is blocked or unreadable is a cache miss.
    return undefined;
  }
}

/** The checkpoint, kept as it is read. Where storage refuses, the model still loads, and `wasKept` says no. */
export function keeping(
  checkpoint: WeightStream,
  stash: DownloadStash,
): { checkpoint: WeightStream; wasKept: () => boolean } {
  const { revision, layout, quantization, original, notes } = checkpoint;
  const name = cacheName(checkpoint.name, layout.bits);
  let kept = typeof caches !== 'undefined';
  const discard = async () => {
    if (kept) await caches.delete(name).catch(() => false);
    kept = false;
  };
  const store = async (key: string, body: BodyInit) => {
    const put = async () => (await caches.open(name)).put(cacheUrl(key), new Response(body));
    // Where room is short, keeping the model matters more than being able to resume its download.
    if (kept)
      await put()
        .catch(() => stash.abandon().then(put))
        .catch(discard);
  };
  const read: WeightStream['read'] = async (put, onBytes) => {
    try {
      // An earlier copy must not vouch for tensors that are not yet verified.
      if (kept) await caches.delete(name).catch(() => false);
      const documents = await checkpoint.read(async (tensor, matrix) => {
        await store(tensor, matrix.bytes);
        await put(tensor, matrix);
      }, onBytes);
      // The manifest goes last, so that a cache that has one is whole.
      await store(
        MANIFEST,
        JSON.stringify({
          version: VERSION,
          revision,
          quantization,
          original,
          widened: widenedIn(layout),
          notes,
          documents,
        }),
      );
      await stash.abandon();
      return documents;
    } catch (error) {
      await discard();
      throw error;
    }
  };
  return { checkpoint: { ...checkpoint, read }, wasKept: () => kept };
}
