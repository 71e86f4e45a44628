import { createSHA1, createSHA256 } from 'hash-wasm';
import { Silence } from '../../net/fetch';
import type { HubFiles } from './hub';
import { Passing, Unreachable } from './refusals';

/** Holds what has arrived of one file, so that a later try need not fetch it again. */
export interface Stash {
  /** From the start of the file. */
  replay(): AsyncIterable<Uint8Array>;
  append(bytes: Uint8Array): Promise<void>;
  /** No more will come in this try. */
  close(): Promise<void>;
  discard(): Promise<void>;
}

/** The waits before each new request. They start over once a request brings bytes. */
const RETRY_MS = [100, 500, 2000];

/** The file from `offset` on. Where the connection breaks, it asks for the rest. */
async function* remainder(files: HubFiles, file: string, offset: number): AsyncGenerator<Uint8Array> {
  const size = files.sizes.get(file) ?? 0;
  for (let failures = 0; offset < size; failures++) {
    let stream: ReadableStreamDefaultReader<Uint8Array> | undefined;
    let refusal: Unreachable | undefined;
    try {
      stream = (await files.open(file, offset > 0 ? { start: offset, end: size } : undefined)).getReader();
      for (let bytes; (bytes = (await stream.read().catch(() => undefined))?.value); failures = 0) {
        offset += bytes.length;
        yield bytes;
      }
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      refusal = error;
    } finally {
      stream?.cancel().catch(() => undefined);
    }
    if (offset >= size) return;
    // A silent host has been asked twice already, and each try is a long wait.
    if (failures === RETRY_MS.length || refusal?.cause instanceof Silence) {
      if (refusal && offset === 0) throw refusal;
      throw new Passing(
        `The download of ${file} broke off. Check the connection, and try again: it goes on from there.`,
      );
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS[failures]));
  }
}

/** A whole file of the Hub. It ends only if its size and hash are those that the Hub lists, and throws otherwise. */
export async function* verifiedDownload(files: HubFiles, file: string, stash?: Stash): AsyncGenerator<Uint8Array> {
  const size = files.sizes.get(file) ?? 0;
  const expected = files.hashes.get(file) ?? '';
  // Small files are known by their git hash.
  const hash = expected.length === 64 ? await createSHA256() : (await createSHA1()).update(`blob ${size}\0`);
  let received = 0;
  for await (const bytes of stash?.replay() ?? []) {
    hash.update(bytes);
    received += bytes.length;
    yield bytes;
  }
  try {
    for await (const bytes of remainder(files, file, received)) {
      if ((received += bytes.length) > size) break;
      hash.update(bytes);
      await stash?.append(bytes);
      yield bytes;
    }
  } finally {
    await stash?.close();
  }
  if (received === size && hash.digest() === expected) return;
  await stash?.discard();
  const fault = received === size ? 'its hash is not the one' : 'it is longer than the size';
  throw new Passing(`${file} arrived damaged: ${fault} that the Hub lists. Nothing of it was kept. Try again.`);
}

/** The same files, with every whole one verified as it is read. */
export function verifiedFiles(files: HubFiles, stashOf?: (file: string) => Stash | undefined): HubFiles {
  return {
    ...files,
    open(file, range) {
      if (range) return files.open(file, range);
      const chunks = verifiedDownload(files, file, stashOf?.(file));
      return Promise.resolve(
        new ReadableStream({
          async pull(controller) {
            const next = await chunks.next();
            if (next.done) controller.close();
            else controller.enqueue(next.value);
          },
          async cancel() {
            await chunks.return(undefined);
          },
        }),
      );
    },
  };
}
