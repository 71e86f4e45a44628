import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let folder;

/** A path in the test's own folder. */
export const scratch = (name) => join((folder ??= mkdtempSync(join(tmpdir(), 'lengthwise-'))), name);

export function clearScratch() {
  if (folder) rmSync(folder, { recursive: true, force: true });
  folder = undefined;
}

export function saved(name, content) {
  writeFileSync(scratch(name), content);
  return scratch(name);
}
