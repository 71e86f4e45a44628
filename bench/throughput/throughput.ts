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
import { launch, openTab } from '../tabs';
import * as contenders from './contenders';
import { provision } from './provision';
import { race, type Row } from './race';

/** Sized for the stock loop on two cores. `plain` items are also answered on our plain path. */
const SIZES = {
  paper: { items: 12, rounds: 3, plain: 3 },
  default: { items: 6, rounds: 2, plain: 2 },
  questions: { items: 24, rounds: 3, plain: 8 },
};
const CACHED_VISITS = 3;
/** Where two paths part, their choices' log-probabilities this close mean that both tokens were as good. */
const TIE = 1e-4;
const WARM_UP = { id: 'warm-up', prompt: { text: 'Count to twenty: one, two, three, four,' }, maxTokens: 8 };

const OPTIONS = {
  model: { type: 'string' },
  bits: { type: 'string', default: '8' },
  backend: { type: 'string', default: 'auto' },
  workloads: { type: 'string', default: Object.keys(SIZES).join() },
  rounds: { type: 'string' },
} as const;

function comparePaths(fast: contenders.OurAnswers['answers'], plain: contenders.OurAnswers['answers']) {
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
      ...(row.sameAnswers !== undefined && { 'same answers': row.sameAnswers }),
      ratio: rounded(row.ratio),
    },
  ]);
  console.table(Object.fromEntries(table));
}

/** Items a minute beside transformers.js, wllama and native llama.cpp. docs/performance.md has the method. */
export async function benchThroughput(args: string[]): Promise<void> {
  const { values: flags } = parseArgs({ args, options: OPTIONS });
  const workloads = flags.workloads.split(',') as (keyof typeof SIZES)[];
  const bits = Number(flags.bits);
  if (bits !== 4 && bits !== 8) throw new Error('--bits is 4 or 8.');
  if (workloads.some((name) => !(name in SIZES))) throw new Error(`--workloads are ${Object.keys(SIZES).join(', ')}.`);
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
    Lengthwise: new contenders.Visitor(browser.newContext(), app.url, (page) => contenders.loadOurs(page, request)),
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
    contenders.transformersPeer('transformers.js, loop', visitors['transformers.js']),
    contenders.transformersPeer('transformers.js, batched', batcher, true),
    contenders.wllamaPeer(visitors.wllama),
    ...(native ? [native] : []),
  ];
  const { tab } = visitors.Lengthwise;
  await contenders.answerOurs(tab.page, [WARM_UP]);
  for (const peer of peers) await peer.answer([{ ...WARM_UP, prompt: WARM_UP.prompt.text, stops: [] }]);

  const results = [];
  for (const name of workloads) {
    const size = SIZES[name];
    const rounds = Number(flags.rounds ?? size.rounds);
    const requests = await WORKLOADS[name].requests((size.items / size.rounds) * rounds);
    const { rows, answers } = await race(tab, peers, requests, rounds);
    const plain = await contenders.answerOurs(tab.page, requests.slice(0, size.plain), PLAIN_PATH);
    const paths = comparePaths(answers, plain.answers);
    console.log(`\n${WORKLOADS[name].name}: ${requests.length} items`);
    printRows(rows);
    console.log(
      `Our plain path, on ${paths.of}: ${paths.same} the same, ${paths.ties} ties, ${paths.different} different.`,
    );
    if (paths.different > 0) process.exitCode = 1;
    results.push({ name, items: requests.length, ratio: rows[1].ratio, rows, plainPath: paths });
  }
  native?.close?.();
  await browser.close();
  const machine = { cpu: cpus()[0].model, cores: availableParallelism(), browser: browser.version(), backend };
  const about = { model: folder.name, bits, exports: exports.origins, readySeconds: Object.fromEntries(ready) };
  console.log(
    JSON.stringify({ benchmark: 'throughput', ratio: results[0].ratio, ...machine, ...about, workloads: results }),
  );
}
