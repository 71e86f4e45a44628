import { totalOf } from '../runs/grid/schedule';
import { checkAccuracy, leastAccuracy } from './accuracy-check';
import { InputError } from './errors';
import { readRun } from './read-input';
import { runInPage } from './run-in-page';
import { specFrom, type SpecOptions } from './run-settings';

export type RunOptions = SpecOptions & { out: string; activations?: boolean; minAccuracy?: string };

/** Runs the experiment in the real page. */
export async function runCommand(path: string | undefined, options: RunOptions, appDirectory: string): Promise<void> {
  const { out } = options;
  const least = leastAccuracy(options.minAccuracy);
  const spec = await specFrom(path, options);
  const { experiment: settings, shard, itemSet, isModelGiven } = spec;
  if (totalOf(spec) === 0) throw new InputError(`Shard ${options.shard ?? ''} has no items. Use fewer shards.`);
  // Merging fits the curves on all the shards' activations.
  const withActivations = shard !== undefined || options.activations === true;
  await runInPage({ settings, isModelGiven, out, appDirectory }, (page, experiment) => ({
    ended: page.evaluate((job) => window.lengthwise.run(job.experiment, job), { experiment, shard, itemSet }),
    status: () => page.evaluate(() => window.lengthwise.status()),
    stop: () => page.evaluate(() => window.lengthwise.stop()),
    download: () => page.evaluate((isWhole) => window.lengthwise.download(isWhole), withActivations),
  }));
  if (least !== undefined && !process.exitCode) checkAccuracy((await readRun(out)).file, least);
}
