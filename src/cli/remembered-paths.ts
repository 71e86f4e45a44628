// A model is passed around, so it names its base folder and its question file without paths. This machine remembers them.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { blobFiles, blobsOf } from '../model/sources/files';
import { tunedBaseOf, type TunedBase } from '../model/sources/tuned-base';
import { hexHash } from '../stats/random';
import type { TaskName } from '../tasks/registry';
import type { ModelBytes } from '../training/setup';
import { hubHome } from './hub-cache';

const noteOf = (...names: string[]) => join(hubHome(), 'assets', 'lengthwise', ...names);
const baseNote = (base: TunedBase) => noteOf('bases', hexHash(JSON.stringify(base)));

function remember(note: string, path: string): void {
  try {
    mkdirSync(dirname(note), { recursive: true });
    writeFileSync(note, resolve(path));
  } catch {
    // With a read-only cache, the path is given with --model or --task.
  }
}

function recall(note: string): string | undefined {
  const path = existsSync(note) ? readFileSync(note, 'utf8') : '';
  return existsSync(path) ? path : undefined;
}

/** `model` is what the adapter was tuned over, as the command was given it. */
export async function rememberBase(adapter: ModelBytes, model: string): Promise<void> {
  const base = await tunedBaseOf(blobFiles('', blobsOf(adapter)));
  if (base && existsSync(model)) remember(baseNote(base), model);
}

/** Its folder, if that is still where it was, or else its name. */
export const whereIs = (base: TunedBase) => recall(baseNote(base)) ?? base.name;

export const rememberQuestionFile = (task: TaskName, path: string) => remember(noteOf('tasks', task), path);

export const questionFileOf = (task: TaskName) => recall(noteOf('tasks', task));
