import { accessSync, constants, statSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { WASM_MEMORY, WEBGPU_MEMORY } from '../engine/backend';
import type { Experiment } from '../experiment/schema';
import { withPage } from './browser';
import { InputError, INTERRUPTED } from './errors';
import { findModel } from './find-model';
import { hubEndpoint } from './hub-cache';
import { ProgressLine } from './progress';
import { serveApp } from './server';

const POLL_MS = 250;

/** Runs the experiment in the real page. A run that fails or is interrupted is saved as far as it got. */
export async function runExperiment(experiment: Experiment, out: string, appDirectory: string): Promise<void> {
  assertWritable(out);
  const progress = new ProgressLine();
  try {
    const limit = experiment.backend === 'wasm' ? WASM_MEMORY : WEBGPU_MEMORY;
    const folder = await findModel(experiment.model, experiment.bits, limit, progress.update);
    const server = await serveApp({ appDirectory, port: 0, hub: hubEndpoint(), folder });
    await withPage(server.url, async (page) => {
      const { line, error } = await drive(page, { ...experiment, model: folder.name }, progress);
      if (!error) progress.note(`${line}. Fitting the layer curves`);
      const text = await page.evaluate(() => window.lengthwise.save());
      if (text === undefined) throw error ? new InputError(error) : new Error('Stopped before the model had loaded.');
      await writeFile(`${out}.part`, text);
      await rename(`${out}.part`, out);
      progress.note(`Saved ${out}`);
      if (error) throw new Error(error);
    }).finally(() => server.close());
  } finally {
    progress.clear();
  }
}

async function drive(page: Page, experiment: Experiment, progress: ProgressLine) {
  const status = () => page.evaluate(() => window.lengthwise.status());
  const interrupt = () => {
    process.exitCode = INTERRUPTED;
    page.evaluate(() => window.lengthwise.stop()).catch(() => undefined);
  };
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);

  const ended = page.evaluate((settings) => window.lengthwise.run(settings), experiment).then(() => true);
  let announced = false;
  for (let hasEnded = false; !hasEnded;) {
    hasEnded = await Promise.race([ended, sleep(POLL_MS, false)]);
    const { line, backend } = await status();
    if (backend && !announced) progress.note(backend);
    announced ||= backend !== undefined;
    if (!hasEnded) progress.update(line);
  }
  return status();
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
