import type { Download, Page } from 'playwright-core';
import { WASM_MEMORY } from '../inference/backends/backend';
import type { DriverStatus } from '../runs/page-settings';
import type { Experiment } from '../runs/grid/schema';
import { follow, withApp, type PageWork } from './drive';
import { InputError } from './errors';
import { findServed, machineGpuMemory } from './find-model';
import { assertWritable, replaceFile } from './output';
import { ProgressLine } from './progress';

interface PageRun<Settings> {
  settings: Settings;
  /** Otherwise an adapter goes over the base that it names. */
  isModelGiven: boolean;
  out: string;
  appDirectory: string;
}

/** Serves the model, starts the work, and saves its file. Work that fails or is interrupted is saved as far as it got. */
export async function runInPage<Settings extends Pick<Experiment, 'model' | 'adapter' | 'bits' | 'backend'>>(
  { settings, isModelGiven, out, appDirectory }: PageRun<Settings>,
  start: (page: Page, asServed: Settings) => PageWork & { download(): Promise<boolean> },
): Promise<DriverStatus> {
  assertWritable(out);
  const progress = new ProgressLine();
  try {
    const { model, adapter, bits, backend } = settings;
    const served = await findServed(
      { model: adapter && !isModelGiven ? undefined : model, adapter, bits },
      backend === 'wasm' ? WASM_MEMORY : machineGpuMemory(),
      progress.update,
    );
    return await withApp(appDirectory, served, async (page) => {
      const work = start(page, {
        ...settings,
        model: served.folder?.name ?? model,
        adapter: served.adapter?.name ?? '',
      });
      const status = await follow(work, progress);
      const { line, error, leftOut = [] } = status;
      for (const note of leftOut) progress.note(`Left out. ${note}`);
      if (!error) progress.note(`${line}. Fitting the layer curves`);
      const downloaded = new Promise<Download>((resolve) => page.once('download', resolve));
      if (!(await work.download()))
        throw error ? new InputError(error) : new Error('Stopped before the model had loaded.');
      await replaceFile(out, async (path) => (await downloaded).saveAs(path));
      progress.note(`Saved ${out}`);
      if (error) throw new Error(error);
      return status;
    });
  } finally {
    progress.clear();
  }
}
