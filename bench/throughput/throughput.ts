import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import type { Browser, Page } from 'playwright-core';
import * as contenders from './contenders';
import { folderFiles } from '../../e2e/support/fixtures';
import { mockHub } from '../../e2e/support/mock-hub';
import { serveApp } from '../../src/cli/server';
import { PLAIN_PATH } from '../../src/inference/decoder';
import type { ModelRequest } from '../../src/inference/engine';
import type { DecodeRequest } from '../../src/inference/request';
import { presetExperiment } from '../../src/experiments/presets';
import { WORKLOADS } from '../../src/jobs/timing/workloads';
import { median } from '../../src/stats/series';
import { SMOKE } from '../dispatch';
import { benchModel } from '../model';
import { answerOurs, goldLengthRequests, loadOurs, type OurAnswers } from '../page-engine';
import { launch, openTab } from '../tabs';
import { provision, type Exports } from './provision';
import { race, type Row } from './race';

interface Race {
  /** As the JSON line names it. */
  key: keyof typeof WORKLOADS;
  title?: string;
  items: number;
  /** A slow peer is timed on one item in this many. */
  stride: number;
  /** How many are also answered on our plain path. */
  plain: number;
  requests?: (count: number, page: Page) => Promise<DecodeRequest[]>;
}

/** Sized to end in about 20 minutes on two cores. */
const RACES: Race[] = [
  {
    key: 'paper',
    title: 'Paper-size bases, answers of the gold length',
    items: 97,
    stride: 8,
    plain: 2,
    requests: (count, page) => goldLengthRequests(page, presetExperiment('paper'), count),
  },
  { key: 'default', items: 99, stride: 8, plain: 2 },
  { key: 'questions', items: 16, stride: 1, plain: 8 },
];
/** As `--races` takes them, where 1 and 2 are one race. */
const RACE_NUMBERS: Partial<Record<string, Race>> = { 1: RACES[0], 2: RACES[0], 3: RACES[1], 4: RACES[2] };
const ITEMS_IN_ROUND = 4;
const CACHED_VISITS = 2;
/** Where two paths part, their choices' log-probabilities this close mean that both tokens were as good. */
const TIE = 1e-4;
const WARM_UP = { id: 'warm-up', prompt: { text: 'Count to twenty: one, two, three, four,' }, maxTokens: 8 };

const OPTIONS = {
  model: { type: 'string' },
  bits: { type: 'string', default: '8' },
  backend: { type: 'string', default: 'auto' },
  races: { type: 'string', default: '1,2,3,4' },
  rounds: { type: 'string' },
  peers: { type: 'string', default: '' },
  stride: { type: 'string' },
  ...SMOKE,
} as const;

function comparePaths(fast: OurAnswers['answers'], plain: OurAnswers['answers']) {
  const counts = { of: plain.length, same: 0, ties: 0, different: 0 };
  plain.forEach(({ tokens, logProbabilities }, item) => {
    const other = fast[item];
    const isTie = () => {
      const parting = tokens.findIndex((token, index) => token !== other.tokens[index]);
      // Forced tokens have no log-probability, so only a free answer's can be matched to its tokens.
      if (tokens.length !== logProbabilities.length) return false;
      return Math.abs(logProbabilities[parting] - other.logProbabilities[parting]) < TIE;
    };
    counts[tokens.join() === other.tokens.join() ? 'same' : isTie() ? 'ties' : 'different']++;
  });
  return counts;
}

function printRows(rows: Row[]): void {
  const rounded = (value: number) => Number(value.toPrecision(3));
  const table = rows.map((row) => [
    row.name,
    {
      items: row.items,
      'items/min': rounded(row.itemsPerMinute),
      'prefill tok/s': rounded(row.promptTokensPerSecond),
      'decode tok/s': rounded(row.answerTokensPerSecond),
      'first (s)': rounded(row.secondsToFirst),
      'peak MB': Math.round(row.peakBytes / 1e6),
      'tokens in': rounded(row.promptTokensPerItem),
      'tokens out': rounded(row.answerTokensPerItem),
      'same answers': row.sameAnswers ?? '',
      ratio: rounded(row.ratio),
    },
  ]);
  console.table(Object.fromEntries(table));
}

/** Every peer, loaded and warm. The browser programs' cached visits take turns with ours. */
async function startPeers(browser: Browser, exports: Exports, setting: contenders.Setting, ours: contenders.Visitor) {
  const site = await contenders.servePeers(exports);
  const visitorOf = (name: 'transformers' | 'wllama') =>
    new contenders.Visitor(browser.newContext(), site.url, contenders.peerLoader(name, setting));
  const visitors = { Lengthwise: ours, 'transformers.js': visitorOf('transformers'), wllama: visitorOf('wllama') };
  for (let visit = 0; visit <= CACHED_VISITS; visit++) {
    for (const visitor of Object.values(visitors)) await visitor.visit();
  }
  const ready = Object.entries(visitors).map(([name, { readySeconds }]) => [name, median(readySeconds)] as const);
  console.log(`ONNX: ${exports.origins.onnx}. GGUF: ${exports.origins.gguf}.`);
  console.log(`Ready from the cache: ${ready.map(([name, seconds]) => `${name} ${seconds.toFixed(1)} s`).join(', ')}`);

  const batcher = visitorOf('transformers');
  await batcher.visit();
  const native = await contenders.nativePeer(exports, setting);
  if (!native) console.log('Native llama.cpp is left out: there is no llama-server on PATH or in LLAMA_SERVER.');
  const peers = [
    contenders.transformersPeer('transformers.js, loop', visitors['transformers.js']),
    contenders.transformersPeer('transformers.js, batched', batcher, ITEMS_IN_ROUND),
    contenders.wllamaPeer(visitors.wllama),
    ...(native ? [native] : []),
  ];
  const warmUp = { ...WARM_UP, prompt: WARM_UP.prompt.text, stops: [], ignoresEnd: false };
  for (const peer of peers) await peer.answer([warmUp]);
  return { peers, about: { exports: exports.origins, readySeconds: Object.fromEntries(ready) } };
}

/** Items a minute beside transformers.js, wllama and native llama.cpp. docs/performance.md has the method. */
export async function benchThroughput(args: string[]): Promise<void> {
  const { values: flags } = parseArgs({ args, options: OPTIONS });
  const races = [...new Set(flags.races.split(',').map((number) => RACE_NUMBERS[number]))].filter((own) => !!own);
  const bits = Number(flags.bits);
  if (bits !== 4 && bits !== 8) throw new Error('--bits is 4 or 8.');
  if (races.length === 0) throw new Error('--races lists numbers from 1 to 4.');
  const folder = await benchModel(flags.model, bits);
  const exports = flags.smoke || flags.peers === 'none' ? undefined : await provision(folder, bits);

  const hub = await mockHub({ 'bench/model': folderFiles(folder.path) });
  const app = await serveApp({ appDirectory: 'dist/app', port: 0, hub: hub.url, idle: true });
  const browser = await launch();
  const source = { kind: 'hub', name: 'bench/model', endpoint: hub.url } as const;
  const request = { source, bits, backend: flags.backend } as ModelRequest;
  const scout = await openTab(await browser.newContext(), app.url);
  const { backend } = await scout.page.evaluate((model) => window.lengthwise.openEngine().prepare(model), request);
  await scout.page.close();
  const threads = Number(/^(\d+) thread/.exec(backend.device)?.[1] ?? availableParallelism());
  console.log(`${folder.name}, ${bits} bits, ${backend.name} (${backend.device}). ${backend.reason}`);

  const ours = new contenders.Visitor(browser.newContext(), app.url, (page) => loadOurs(page, request));
  if (!exports) await ours.visit();
  const { peers = [], about = {} } = exports
    ? await startPeers(
        browser,
        exports,
        { bits, backend: backend.name === 'webgpu' ? 'webgpu' : 'wasm', threads },
        ours,
      )
    : {};
  const { tab } = ours;
  await answerOurs(tab.page, [WARM_UP]);

  const results = [];
  for (const { key, title = WORKLOADS[key].name, items, stride, plain, requests: own } of races) {
    const count = flags.smoke ? 2 : flags.rounds ? ITEMS_IN_ROUND * Number(flags.rounds) : items;
    const requests = await (own ? own(count, tab.page) : WORKLOADS[key].requests(count));
    const racing = peers.filter(({ name }) => new RegExp(flags.peers).test(name));
    const { rows, answers, effort } = await race(
      tab,
      racing,
      requests,
      Number(flags.stride ?? (flags.rounds ? 1 : stride)),
    );
    const paths = comparePaths(answers, (await answerOurs(tab.page, requests.slice(0, plain), PLAIN_PATH)).answers);
    console.log(
      `\n${title}: ${count} items, for which we computed ${effort.tokensComputed} tokens in ${effort.steps} steps`,
    );
    printRows(rows);
    console.log(
      `Our plain path, on ${paths.of}: ${paths.same} the same, ${paths.ties} ties, ${paths.different} different.`,
    );
    if (paths.different > 0) process.exitCode = 1;
    results.push({ name: key, items: count, ratio: rows.at(1)?.ratio, rows, effort, plainPath: paths });
  }
  for (const peer of peers) peer.close?.();
  await browser.close();
  const machine = { cpu: cpus()[0].model, cores: availableParallelism(), browser: browser.version(), backend };
  const { ratio } = results[0];
  console.log(
    JSON.stringify({
      benchmark: 'throughput',
      ratio,
      ...machine,
      model: folder.name,
      bits,
      ...about,
      workloads: results,
    }),
  );
}
