import { accessSync, constants, existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { InputError } from './errors';
import { StoreFull } from '../jobs/store';
import { messageOf } from '../text/errors';

/** Where `/dev/stdout` leads. The shell may have opened a file there to add to it. */
const OPEN_STREAMS = /^\/(dev|proc\/\d+)\/fd$/;

function assertMayWriteIn(folder: string, failure: string): void {
  try {
    accessSync(folder, constants.W_OK);
  } catch (cause) {
    throw new InputError(failure, { cause });
  }
}

/** The file that `out` leads to, through any links. Undefined for a pipe or a device, which cannot be replaced. */
export function targetOf(out: string): string | undefined {
  if (statSync(out, { throwIfNoEntry: false })?.isFile() === false) return undefined;
  if (!lstatSync(out, { throwIfNoEntry: false })?.isSymbolicLink()) return out;
  const folder = realpathSync(dirname(out));
  return OPEN_STREAMS.test(folder) ? undefined : targetOf(resolve(folder, readlinkSync(out)));
}

/** Before the work, so that its results have somewhere to go, and replace none of its `inputs`. */
export function assertWritable(out: string, inputs: (string | undefined)[] = []): void {
  try {
    const stats = statSync(out, { throwIfNoEntry: false });
    if (stats?.isDirectory() || /(^|[/\\])$/.test(out))
      throw new InputError(`--out names a folder, ${out}. Name a file.`);
    const isOut = (input: string | undefined) => {
      const inputStats = input && existsSync(input) && statSync(input);
      return inputStats && inputStats.isFile() && inputStats.ino === stats?.ino && inputStats.dev === stats.dev;
    };
    if (inputs.some(isOut)) throw new InputError(`--out names ${out}, which this command reads. Name another file.`);
    const target = targetOf(out);
    if (!target) return;
    assertMayWriteIn(dirname(resolve(target)), `Cannot write ${out}: its folder is missing or read-only.`);
    // The longest name that is made of it.
    statSync(`${target}.journal.part`, { throwIfNoEntry: false });
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(
      `Cannot write ${out}: that name is impossible (${(cause as NodeJS.ErrnoException).code ?? ''}).`,
      { cause },
    );
  }
}

/** It need not exist yet. */
export function assertWritableFolder(folder: string): void {
  let nearest = resolve(folder);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!statSync(nearest).isDirectory()) throw new InputError(`--out must be a folder, and ${nearest} is a file.`);
  assertMayWriteIn(nearest, `Cannot write to ${folder}: it is read-only.`);
}

export function writeFailure(path: string, cause: unknown): Error {
  const isFull = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes((cause as NodeJS.ErrnoException).code ?? '');
  return isFull
    ? new StoreFull(`There is no room on the disk for ${path}. Free some.`, { cause })
    : new Error(`Cannot write ${path} (${messageOf(cause)}).`, { cause });
}

type Content = string | Uint8Array | Iterable<string>;

/** All or none: no file takes its name until every one is whole. */
async function saveTogether(files: [path: string, content: Content][]): Promise<void> {
  const partOf = (path: string) => `${path}.part`;
  try {
    for (const [path, content] of files)
      await writeFile(partOf(path), content).catch((cause: unknown) => Promise.reject(writeFailure(path, cause)));
    for (const [path] of files) await rename(partOf(path), path);
  } finally {
    for (const [path] of files) await rm(partOf(path), { force: true });
  }
}

/** A file that is already there stays whole until the new one is. */
export function saveFile(out: string, content: Content): Promise<void> {
  const target = targetOf(out);
  return target ? saveTogether([[target, content]]) : writeFile(out, content, { flag: 'a' });
}

export async function saveFolder(folder: string, files: Record<string, Content>): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((cause: unknown) => Promise.reject(writeFailure(folder, cause)));
  await saveTogether(Object.entries(files).map(([name, content]) => [join(folder, name), content]));
}
