import { totalmem } from 'node:os';
import { accessSync, constants, statSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Page } from 'playwright-core';
import { gpuMemory, WASM_MEMORY } from '../engine/backend';
import type { Experiment } from '../experiment/schema';
import { follow, withApp } from './drive';
import { InputError } from './errors';
import { findServed } from './find-model';
import { givenSettings, type Options } from './flags';
import { ProgressLine } from './progress';
import { readSettings } from './read-input';
import { runExperimentFrom } from './run-settings';

export type RunOptions = Options & { out: string; preset: string };

/** Runs the experiment in the real page. A run that fails or is interrupted is saved as far as it got. */
export async function runCommand(path: string | undefined, options: RunOptions, appDirectory: string): Promise<void> {
  const { out, preset } = options;
  const given = await givenSettings(options, await readSettings(path));
  const experiment = await runExperimentFrom(given, preset);
  assertWritable(out);
  const progress = new ProgressLine();
  try {
    const { model, adapter, bits, backend } = experiment;
    const names = { model: adapter && !('model' in given.settings) ? undefined : model, adapter };
    const served = await findServed(
      { ...names, bits },
      backend === 'wasm' ? WASM_MEMORY : gpuMemory(totalmem()),
      progress.update,
    );
    const asServed = { ...experiment, model: served.folder?.name ?? model, adapter: served.adapter?.name ?? '' };
    await withApp(appDirectory, served, (page) => runAndSave(page, asServed, out, progress));
  } finally {
    progress.clear();
  }
}

async function runAndSave(page: Page, experiment: Experiment, out: string, progress: ProgressLine): Promise<void> {
  const work = {
    ended: page.evaluate((settings) => window.lengthwise.run(settings), experiment),
    status: () => page.evaluate(() => window.lengthwise.status()),
    stop: () => page.evaluate(() => window.lengthwise.stop()),
  };
  const { line, error } = await follow(work, progress);
  if (!error) progress.note(`${line}. Fitting the layer curves`);
  const text = await page.evaluate(() => window.lengthwise.save());
  if (text === undefined) throw error ? new InputError(error) : new Error('Stopped before the model had loaded.');
  await writeFile(`${out}.part`, text);
  await rename(`${out}.part`, out);
  progress.note(`Saved ${out}`);
  if (error) throw new Error(error);
}

/** Before the run, so that its results have somewhere to go. */
function assertWritable(out: string): void {
  if (statSync(out, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`--out names a folder, ${out}. Name a file.`);
  try {
    accessSync(dirname(resolve(out)), constants.W_OK);
  } catch (cause) {
    throw new InputError(`Cannot write ${out}: its folder is missing or read-only.`, { cause });
  }
}
