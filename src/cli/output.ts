import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { InputError } from './errors';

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
      const own = input && existsSync(input) && statSync(input);
      return own && own.isFile() && own.ino === stats?.ino && own.dev === stats.dev;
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

/** A file that is already there stays whole until the new one is. */
export async function saveFile(out: string, content: string | Uint8Array | Iterable<string>): Promise<void> {
  const target = targetOf(out);
  if (!target) return writeFile(out, content, { flag: 'a' });
  const part = `${target}.part`;
  try {
    await writeFile(part, content);
    await rename(part, target);
  } finally {
    await rm(part, { force: true });
  }
}

export function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Keeps other commands from writing the file. Returns the release. A killed command's lock is taken over. */
export function lockFile(path: string): () => void {
  const lock = `${path}.lock`;
  const holder = existsSync(lock) ? Number(readFileSync(lock, 'utf8')) : 0;
  if (holder !== process.pid && isRunning(holder))
    throw new InputError(`Process ${holder} is writing ${path}. If that is no Lengthwise, delete ${lock}.`);
  writeFileSync(lock, String(process.pid));
  return () => rmSync(lock, { force: true });
}
