import { createReadStream, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { Readable } from 'node:stream';
import type { ModelFiles } from '../model/sources/files';
import { snapshotAt } from '../model/sources/model-id';

export interface ModelFolder extends ModelFiles {
  path: string;
}

/** The files at the top of a folder. Links are followed, since the Hub cache is made of them. */
export function modelFolder(path: string, name?: string, revision?: string): ModelFolder {
  const snapshot = snapshotAt(resolve(path).split(sep));
  const sizes = new Map<string, number>();
  for (const file of readdirSync(path)) {
    const stats = statSync(join(path, file), { throwIfNoEntry: false });
    if (stats?.isFile()) sizes.set(file, stats.size);
  }
  return {
    path,
    name: name ?? snapshot?.name ?? basename(resolve(path)),
    revision: revision ?? snapshot?.revision,
    sizes,
    open(file, range) {
      const stream = createReadStream(join(path, file), {
        start: range?.start,
        end: range && range.end - 1,
        highWaterMark: 2 ** 20,
      });
      return Promise.resolve(Readable.toWeb(stream) as ReadableStream<Uint8Array>);
    },
  };
}

export function writeFolder(path: string, files: Record<string, Uint8Array>): void {
  mkdirSync(path, { recursive: true });
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(path, name), bytes);
}
