import { createReadStream } from 'node:fs';
import { mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Stash } from '../model/sources/download';
import { isRunning } from './lock';

/** This process's download of `target`. It takes over one that an ended process left, and never one under way. */
export async function partialFile(target: string): Promise<Stash & { path: string }> {
  const folder = dirname(target);
  const path = `${target}.${process.pid}.incomplete`;
  await mkdir(folder, { recursive: true });
  const orphan = (await readdir(folder)).find((name) => {
    const [, blob, pid] = /^(.+)\.(\d+)\.incomplete$/.exec(name) ?? [];
    return blob === basename(target) && !isRunning(Number(pid));
  });
  // Another process may take it first.
  if (orphan) await rename(join(folder, orphan), path).catch(() => undefined);
  const handle = await open(path, 'a');
  return {
    path,
    replay: () => createReadStream(path, { highWaterMark: 2 ** 20 }),
    append: (bytes) => handle.appendFile(bytes),
    close: () => handle.close(),
    discard: () => rm(path, { force: true }),
  };
}
