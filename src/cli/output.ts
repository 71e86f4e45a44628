import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { InputError } from './errors';

function assertMayWriteIn(folder: string, failure: string): void {
  try {
    accessSync(folder, constants.W_OK);
  } catch (cause) {
    throw new InputError(failure, { cause });
  }
}

/** Before the work, so that its results have somewhere to go. */
export function assertWritable(out: string): void {
  if (statSync(out, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`--out names a folder, ${out}. Name a file.`);
  assertMayWriteIn(dirname(resolve(out)), `Cannot write ${out}: its folder is missing or read-only.`);
}

/** It need not exist yet. */
export function assertWritableFolder(folder: string): void {
  let nearest = resolve(folder);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!statSync(nearest).isDirectory()) throw new InputError(`--out must be a folder, and ${nearest} is a file.`);
  assertMayWriteIn(nearest, `Cannot write to ${folder}: it is read-only.`);
}

/** A file that is already there stays whole until the new one is. */
export async function replaceFile(out: string, write: (path: string) => Promise<void>): Promise<void> {
  const part = `${out}.part`;
  try {
    await write(part);
    await rename(part, out);
  } finally {
    await rm(part, { force: true });
  }
}

export function saveFile(out: string, content: string | Uint8Array | Iterable<string>): Promise<void> {
  assertWritable(out);
  return replaceFile(out, (path) => writeFile(path, content));
}
