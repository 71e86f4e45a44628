// An adapter is passed around, so it names its base folder without a path. This machine remembers where that is.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { blobFiles, blobsOf } from '../model/sources/files';
import { tunedBaseOf, type TunedBase } from '../model/sources/tuned-base';
import { hexHash } from '../stats/random';
import type { ModelBytes } from '../training/course';
import { hubHome } from './hub-cache';

const noteOf = (base: TunedBase) => join(hubHome(), 'assets', 'lengthwise', 'bases', hexHash(JSON.stringify(base)));

/** `model` is what the adapter was tuned over, as the command was given it. */
export async function rememberBase(adapter: ModelBytes, model: string): Promise<void> {
  const base = await tunedBaseOf(blobFiles('', blobsOf(adapter)));
  if (!base || !existsSync(model)) return;
  try {
    mkdirSync(dirname(noteOf(base)), { recursive: true });
    writeFileSync(noteOf(base), resolve(model));
  } catch {
    // With a read-only cache, the base is given with --model.
  }
}

/** Its folder, if that is still where it was, or else its name. */
export function whereIs(base: TunedBase): string {
  const path = existsSync(noteOf(base)) ? readFileSync(noteOf(base), 'utf8') : '';
  return existsSync(path) ? path : base.name;
}
