import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import type { Browser } from 'playwright-core';
import { serveApp } from '../src/cli/server';
import { DEFAULT_HUB } from '../src/model/sources/model-id';
import { experimentCells, type Experiment } from '../src/experiments/experiment';
import { trainedExperiment } from '../src/experiments/trained';
import { EMBEDDED_RECIPES, FIRST_MODEL } from '../src/experiments/models/embedded';
import { sum } from '../src/stats/series';
import { SMOKE } from './dispatch';
import { launch, openTab } from './tabs';

const [FEW, MANY] = [500, 5000];
const LONG_TASK_MS = 100;
const WATCH_TASKS = `window.tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: 'longtask' })`;

function experimentOf(items: number): Experiment {
  const recipe = EMBEDDED_RECIPES.get(FIRST_MODEL);
  if (!recipe) throw new Error('There is no built-in model.');
  const experiment = trainedExperiment(FIRST_MODEL, recipe);
  return { ...experiment, perCell: Math.ceil(items / experimentCells(experiment).length) };
}

/** Runs the page as a user would, with its figures and probes, after a first run that starts the engine. */
async function runInPage(browser: Browser, url: string, items: number) {
  const tab = await openTab(await browser.newContext(), url);
  const { page } = tab;
  const run = (experiment: Experiment) => page.evaluate((given) => window.lengthwise.run(given), experiment);
  await run(experimentOf(Math.min(200, items)));
  await sleep(Math.min(2000, 4 * items));
  await page.evaluate(WATCH_TASKS);
  const experiment = experimentOf(items);
  const start = performance.now();
  await run(experiment);
  const seconds = (performance.now() - start) / 1000;
  const tasks = await page.evaluate<number[]>('tasks');
  // The last probes are still being fitted.
  await sleep(Math.min(5000, 10 * items));
  const { bytes } = await page.evaluate<{ bytes: number }>('performance.measureUserAgentSpecificMemory()');
  const { peak } = tab.memory();
  await page.close();
  const count = experiment.perCell * experimentCells(experiment).length;
  return {
    items: count,
    msPerItem: (1000 * seconds) / count,
    heldMegabytes: bytes / 1e6,
    peakMegabytes: peak / 1e6,
    longTasks: tasks.filter((duration) => duration > LONG_TASK_MS).length,
    longestTaskMs: Math.max(0, ...tasks),
  };
}

/** The scripts that index.html names, which are all that the first screen waits for. */
function firstScreenBytes(): number {
  const scripts = readFileSync('dist/app/index.html', 'utf8').match(/assets\/[\w.-]+\.js/g) ?? [];
  return sum(scripts.map((path) => gzipSync(readFileSync(`dist/app/${path}`)).length));
}

/** How the tiny model's run grows from 500 items to 5,000. The ratio is speed on the long run over speed on the short. */
export async function benchScale(args: string[]): Promise<void> {
  const { smoke } = parseArgs({ args, options: SMOKE }).values;
  const server = await serveApp({ appDirectory: 'dist/app', port: 0, hub: DEFAULT_HUB, idle: true });
  const browser = await launch('--enable-blink-features=ForceEagerMeasureMemory');
  const runs = [];
  for (const items of smoke ? [1] : [FEW, MANY, FEW]) runs.push(await runInPage(browser, server.url, items));
  await browser.close();
  console.table(runs);
  const ratio = smoke ? undefined : (runs[0].msPerItem + runs[2].msPerItem) / 2 / runs[1].msPerItem;
  console.log(
    JSON.stringify({ benchmark: 'scale', ratio, firstScreenBytes: firstScreenBytes(), cpu: cpus()[0].model, runs }),
  );
}
