import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { folderFiles } from '../../e2e/support/fixtures';
import { mockHub } from '../../e2e/support/mock-hub';
import { serveApp } from '../../src/cli/server';
import { PLAIN_PATH } from '../../src/engine/decoding/decoder';
import type { ModelRequest } from '../../src/engine/engine';
import { WORKLOADS } from '../../src/experiment/workloads';
import { median } from '../../src/stats/series';
import { benchModel } from '../model';
import { answerOurs, loadOurs, type OurAnswers } from '../page-engine';
import { launch, openTab } from '../tabs';
import * as contenders from './contenders';
import { provision } from './provision';
import { race, type Row } from './race';

const LOOP = 'transformers.js, loop';
/**
 * Sized to end within 15 minutes on two slow cores, where each peer takes over ten seconds for a paper-size item. So
 * only the stock loop gets the longer first race. `plain` items are also answered on our plain path.
 */
const RACES: { workload: keyof typeof WORKLOADS; rounds: number; plain: number; takes?: (peer: string) => boolean }[] =
  [
    { workload: 'paper', rounds: 5, plain: 2, takes: (peer) => peer === LOOP },
    { workload: 'paper', rounds: 1, plain: 0, takes: (peer) => peer !== LOOP },
    { workload: 'default', rounds: 1, plain: 2 },
    { workload: 'questions', rounds: 4, plain: 8 },
  ];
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
      'items/min': rounded(row.itemsPerMinute),
      'prefill tok/s': rounded(row.promptTokensPerSecond),
      'decode tok/s': rounded(row.answerTokensPerSecond),
      'first (s)': rounded(row.secondsToFirst),
      'peak MB': Math.round(row.peakBytes / 1e6),
      'tokens out': row.answerTokens,
      'same answers': row.sameAnswers ?? '',
      ratio: rounded(row.ratio),
    },
  ]);
  console.table(Object.fromEntries(table));
}

/** Items a minute beside transformers.js, wllama and native llama.cpp. docs/performance.md has the method. */
export async function benchThroughput(args: string[]): Promise<void> {
  const { values: flags } = parseArgs({ args, options: OPTIONS });
  const races = RACES.filter((_, index) => flags.races.split(',').includes(String(index + 1)));
  const bits = Number(flags.bits);
  if (bits !== 4 && bits !== 8) throw new Error('--bits is 4 or 8.');
  if (races.length === 0) throw new Error(`--races lists numbers from 1 to ${RACES.length}.`);
  const folder = await benchModel(flags.model, bits);
  const exports = await provision(folder, bits);

  const hub = await mockHub({ 'bench/model': folderFiles(folder.path) });
  const app = await serveApp({ appDirectory: 'dist/app', port: 0, hub: hub.url, idle: true });
  const site = await contenders.servePeers(exports);
  const browser = await launch();
  const source = { kind: 'hub', name: 'bench/model', endpoint: hub.url } as const;
  const request = { source, bits, backend: flags.backend } as ModelRequest;
  const scout = await openTab(await browser.newContext(), app.url);
  const { backend } = await scout.page.evaluate((model) => window.lengthwise.openEngine().prepare(model), request);
  await scout.page.close();
  const threads = Number(/^(\d+) thread/.exec(backend.device)?.[1] ?? availableParallelism());
  const setting = { bits, backend: backend.name, threads };
  console.log(`${folder.name}, ${bits} bits, ${backend.name} (${backend.device}). ${backend.reason}`);
  console.log(`ONNX: ${exports.origins.onnx}. GGUF: ${exports.origins.gguf}.`);

  const peerVisitor = (name: 'transformers' | 'wllama') =>
    new contenders.Visitor(browser.newContext(), site.url, contenders.peerLoader(name, setting));
  const visitors = {
    Lengthwise: new contenders.Visitor(browser.newContext(), app.url, (page) => loadOurs(page, request)),
    'transformers.js': peerVisitor('transformers'),
    wllama: peerVisitor('wllama'),
  };
  for (let visit = 0; visit <= CACHED_VISITS; visit++) {
    for (const visitor of Object.values(visitors)) await visitor.visit();
  }
  const ready = Object.entries(visitors).map(([name, { readySeconds }]) => [name, median(readySeconds)] as const);
  console.log(`Ready from the cache: ${ready.map(([name, seconds]) => `${name} ${seconds.toFixed(1)} s`).join(', ')}`);

  const batcher = peerVisitor('transformers');
  await batcher.visit();
  const native = await contenders.nativePeer(exports, setting);
  if (!native) console.log('Native llama.cpp is left out: there is no llama-server on PATH or in LLAMA_SERVER.');
  const peers = [
    contenders.transformersPeer(LOOP, visitors['transformers.js']),
    contenders.transformersPeer('transformers.js, batched', batcher, true),
    contenders.wllamaPeer(visitors.wllama),
    ...(native ? [native] : []),
  ];
  const { tab } = visitors.Lengthwise;
  await answerOurs(tab.page, [WARM_UP]);
  for (const peer of peers) await peer.answer([{ ...WARM_UP, prompt: WARM_UP.prompt.text, stops: [] }]);

  const results = [];
  for (const { workload, rounds: usual, plain, takes = () => true } of races) {
    const rounds = Number(flags.rounds ?? usual);
    const requests = await WORKLOADS[workload].requests(ITEMS_IN_ROUND * rounds);
    const { rows, answers } = await race(
      tab,
      peers.filter(({ name }) => takes(name)),
      requests,
      rounds,
    );
    const paths = comparePaths(answers, (await answerOurs(tab.page, requests.slice(0, plain), PLAIN_PATH)).answers);
    console.log(`\n${WORKLOADS[workload].name}: ${requests.length} items`);
    printRows(rows);
    if (plain)
      console.log(
        `Our plain path, on ${paths.of}: ${paths.same} the same, ${paths.ties} ties, ${paths.different} different.`,
      );
    if (paths.different > 0) process.exitCode = 1;
    results.push({ name: workload, items: requests.length, ratio: rows[1].ratio, rows, plainPath: paths });
  }
  native?.close?.();
  await browser.close();
  const machine = { cpu: cpus()[0].model, cores: availableParallelism(), browser: browser.version(), backend };
  const about = { model: folder.name, bits, exports: exports.origins, readySeconds: Object.fromEntries(ready) };
  console.log(
    JSON.stringify({ benchmark: 'throughput', ratio: results[0].ratio, ...machine, ...about, workloads: results }),
  );
}
