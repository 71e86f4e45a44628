// Keeps two commands from writing one output. A lock is a file that holds its owner's process id.
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { InputError } from './errors';
import { writeFailure } from './output';

/** A lock is empty for a moment after it is made. One that stays so was cut short. */
const WRITING_MS = 2000;

export function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** False if it is there already. The file system lets only one process make it. */
function create(path: string): boolean {
  try {
    writeFileSync(path, String(process.pid), { flag: 'wx' });
    return true;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'EEXIST') return false;
    rmSync(path, { force: true });
    throw writeFailure(path, cause);
  }
}

function isAbandoned(lock: string): boolean {
  try {
    const holder = Number(readFileSync(lock, 'utf8'));
    if (holder === 0) return Date.now() - statSync(lock).mtimeMs > WRITING_MS;
    return holder === process.pid || !isRunning(holder);
  } catch {
    return false;
  }
}

/** Several may find a killed command's lock at once, so only the holder of a second lock may remove it. */
function acquire(lock: string): boolean {
  if (create(lock)) return true;
  const guard = `${lock}2`;
  if (!isAbandoned(lock) || !acquire(guard)) return false;
  if (isAbandoned(lock)) rmSync(lock, { force: true });
  rmSync(guard, { force: true });
  return create(lock);
}

/** Returns the release. */
export function lockFile(path: string): () => void {
  const lock = `${path}.lock`;
  if (!acquire(lock))
    throw new InputError(`Another process is writing ${path}. If that is no Lengthwise, delete ${lock}.`);
  return () => rmSync(lock, { force: true });
}
