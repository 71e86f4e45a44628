import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { folderFiles } from '../e2e/support/fixtures';
import { decodeStepCounts } from '../e2e/support/gpu-counts';
import { mockHub } from '../e2e/support/mock-hub';
import { serveApp } from '../src/cli/server';
import type { ModelRequest } from '../src/inference/engine';
import { DEFAULT_HUB } from '../src/model/sources/model-id';
import { WORKLOADS } from '../src/jobs/timing/workloads';
import { median, rangeOf } from '../src/stats/series';
import { SMOKE } from './dispatch';
import { benchModel } from './model';
import { answerOurs, loadOurs } from './page-engine';
import { launch, openTab, type Tab } from './tabs';

const OPTIONS = {
  model: { type: 'string' },
  bits: { type: 'string', default: '8' },
  backend: { type: 'string', default: 'auto' },
  download: { type: 'boolean', default: false },
  ...SMOKE,
} as const;
const CAPTURE_PAIRS = 20;

/** Loads the model into a new tab: from its folder, or with `--download` from a local server with the Hub's layout. */
async function withLoaded(args: string[], use: (tab: Tab, isSmoke: boolean) => Promise<object>, backend?: string) {
  const { values: flags } = parseArgs({ args, options: OPTIONS });
  const request = { bits: Number(flags.bits), backend: backend ?? flags.backend } as ModelRequest;
  const folder = await benchModel(flags.model, request.bits);
  const hub = flags.download ? await mockHub({ 'bench/model': folderFiles(folder.path) }) : undefined;
  const server = await serveApp({
    appDirectory: 'dist/app',
    port: 0,
    hub: hub?.url ?? DEFAULT_HUB,
    idle: true,
    folder,
  });
  if (!server.settings.folder) throw new Error('The server offers no model.');
  const browser = await launch();
  const tab = await openTab(await browser.newContext(), server.url, true);
  const start = performance.now();
  const source = hub ? ({ kind: 'hub', name: 'bench/model', endpoint: hub.url } as const) : server.settings.folder;
  const info = await loadOurs(tab.page, { ...request, source });
  const about = {
    model: folder.name,
    bits: info.bits,
    backend: info.backend,
    loadSeconds: (performance.now() - start) / 1000,
  };
  console.log(JSON.stringify({ ...(await use(tab, flags.smoke)), ...about, cpu: cpus()[0].model }));
  await browser.close();
}

/** Speed with every layer captured over speed with none, in short alternating runs. */
export function benchCapture(args: string[]): Promise<void> {
  return withLoaded(args, async ({ page }, isSmoke) => {
    const pairs = isSmoke ? 2 : CAPTURE_PAIRS;
    const requests = await WORKLOADS.questions.requests(6);
    const seconds = async (captures: boolean) => (await answerOurs(page, requests, { captures })).timing.seconds;
    await seconds(true);
    const ratios = [];
    for (let pair = 0; pair < pairs; pair++) {
      const [first, second] = [await seconds(pair % 2 === 0), await seconds(pair % 2 === 1)];
      ratios.push(pair % 2 === 0 ? second / first : first / second);
    }
    return { benchmark: 'capture', ratio: median(ratios), pairs, ...rangeOf(ratios) };
  });
}

/** The most memory that the tab and the GPU's process take above idle, while the model loads and then answers once. */
export function measureLoad(args: string[]): Promise<void> {
  return withLoaded(args, async (tab) => {
    const loadingPeakBytes = tab.memory().peak;
    const { answers } = await answerOurs(tab.page, [{ id: 'one', prompt: { text: 'all a' }, maxTokens: 1 }]);
    const [{ tokens, logProbabilities }] = answers;
    return { loadingPeakBytes, peakBytes: tab.memory().peak, token: tokens[0], logProbability: logProbabilities[0] };
  });
}

/** Dispatches and bytes read back in a decode step of two free answers. They do not depend on the GPU's speed. */
export function measureGpuStep(args: string[]): Promise<void> {
  const requests = ['One,', 'A,'].map((text) => ({ id: text, prompt: { text }, maxTokens: 1 }));
  const count = ({ page }: Tab) =>
    decodeStepCounts(page, requests, (given) => answerOurs(page, given, { draftTokens: 0 }));
  return withLoaded(args, count, 'webgpu');
}
