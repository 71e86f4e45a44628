import { existsSync, readdirSync } from 'node:fs';
import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DEFAULT_HUB } from '../model/sources/hub';
import type { PageSettings } from '../runs/page-settings';
import { tuningIn } from '../runs/training/tuning';
import { InputError } from './errors';
import { findToServe } from './find-model';
import { APP_DIRECTORY } from './installed';
import { assertWritableFolder } from './output';
import { ProgressLine } from './progress';
import { servedFolder } from './server';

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
  const { folder, adapter, recipe, builtIn } = await findToServe({ model }, progress.update);
  await cp(APP_DIRECTORY, out, { recursive: true });
  const settings: PageSettings = {
    hub: DEFAULT_HUB,
    offline: true,
    recipe,
    builtIn,
    tuning: adapter && (await tuningIn(adapter)),
  };
  for (const [role, own] of [
    ['folder', folder],
    ['adapter', adapter],
  ] as const) {
    if (!own) continue;
    const served = (settings[role] = servedFolder(own, role === 'folder' ? 'model/' : 'adapter/'));
    // The Hub cache is made of links.
    for (const file of Object.keys(served.sizes))
      await cp(join(own.path, file), join(out, served.url, file), { dereference: true });
  }
  await writeFile(join(out, 'settings.json'), `${JSON.stringify(settings)}\n`);
  progress.note(`Saved ${out}. Any static web server can serve it.`);
}
