import { existsSync, readdirSync } from 'node:fs';
import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DEFAULT_HUB } from '../model/sources/model-id';
import type { PageSettings } from '../jobs/page-settings';
import { InputError } from './errors';
import { findToServe } from './find-model';
import { APP_DIRECTORY } from './installed';
import { assertWritableFolder } from './output';
import { ProgressLine } from './progress';
import { modelSettings } from './server';

export interface BundleOptions {
  out: string;
  model?: string;
}

/** Writes a static site that needs nothing outside itself. */
export async function bundleCommand({ out, model }: BundleOptions): Promise<void> {
  assertWritableFolder(out);
  if (existsSync(out) && readdirSync(out).length > 0)
    throw new InputError(`${out} is not empty. Choose a new folder with --out.`);
  const progress = new ProgressLine();
  const found = await findToServe({ model }, progress.update);
  await cp(APP_DIRECTORY, out, { recursive: true });
  const settings: PageSettings = { hub: DEFAULT_HUB, offline: true, ...(await modelSettings(found, '')) };
  for (const role of ['folder', 'adapter'] as const) {
    const folder = found[role];
    const served = settings[role];
    if (!folder || !served) continue;
    if (!found.isOnnx)
      served.sizes = Object.fromEntries(Object.entries(served.sizes).filter(([file]) => !file.includes('.onnx')));
    // The Hub cache is made of links.
    for (const file of Object.keys(served.sizes))
      await cp(folder.pathOf(file), join(out, served.url, file), { dereference: true });
  }
  await writeFile(join(out, 'settings.json'), `${JSON.stringify(settings)}\n`);
  progress.note(`Saved ${out}. Any static web server can serve it.`);
}
