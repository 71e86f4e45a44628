import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, fetch } from 'undici';
import type { Browser, Page } from 'playwright-core';
import sirv from 'sirv';
import { listen } from '../../e2e/support/mock-hub';
import { sum } from '../../src/stats/series';
import { openTab, residentBytes, type Tab } from '../tabs';
import { PEERS, type Exports } from './provision';

/** An item as a peer gets it: the text that our engine read, chat template included. */
export interface PeerItem {
  prompt: string;
  maxTokens: number;
  stops: string[];
  /** It is to write exactly `maxTokens`. */
  ignoresEnd: boolean;
}

export interface PeerAnswers {
  answers: { text: string; tokens: number }[];
  /** Of the call's time. */
  promptShare: number;
}

export interface Peer {
  name: string;
  itemsInCall: number;
  /** It is timed on a sample. */
  isSlow: boolean;
  cachesPrompts: boolean;
  answer(items: PeerItem[]): Promise<PeerAnswers>;
  peakBytes(): number;
  close?(): void;
}

export interface Setting {
  bits: number;
  backend: 'wasm' | 'webgpu';
  threads: number;
}

interface LlamaReply {
  choices: { text: string }[];
  timings: { prompt_ms: number; predicted_ms: number; predicted_n: number };
}

declare const window: Window & {
  peers: Record<
    'transformers' | 'wllama',
    () => Promise<{
      load(setting: Setting): Promise<void>;
      answer(items: PeerItem[]): Promise<PeerAnswers>;
      complete(request: object): Promise<LlamaReply>;
    }>
  >;
};

/** A program in a browser profile of its own. Each visit is a new tab, which loads the model from what the last left. */
export class Visitor {
  readonly readySeconds: number[] = [];
  private last: Tab | undefined;

  constructor(
    private readonly context: ReturnType<Browser['newContext']>,
    private readonly url: string,
    private readonly load: (page: Page) => Promise<unknown>,
  ) {}

  get tab(): Tab {
    if (!this.last) throw new Error('There has been no visit.');
    return this.last;
  }

  async visit(): Promise<void> {
    const isCached = this.last !== undefined;
    await this.last?.page.close();
    this.last = await openTab(await this.context, this.url);
    const start = performance.now();
    await this.load(this.last.page);
    if (isCached) this.readySeconds.push((performance.now() - start) / 1000);
  }
}

export function servePeers(exports: Exports) {
  const [code, models] = [PEERS, exports.path].map((folder) => sirv(folder, { dev: true }));
  return listen((request, response) => {
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    const url = request.url?.replace(/^\/exports\//, '/');
    (url === request.url ? code : models)(Object.assign(request, { url }), response);
  });
}

export function peerLoader(name: keyof typeof window.peers, setting: Setting) {
  return (page: Page) =>
    page.evaluate(async ({ name, setting }) => (await window.peers[name]()).load(setting), { name, setting });
}

export function transformersPeer(name: string, { tab }: Visitor, itemsInCall = 1): Peer {
  return {
    name,
    itemsInCall,
    isSlow: true,
    cachesPrompts: false,
    answer: (items) => tab.page.evaluate(async (given) => (await window.peers.transformers()).answer(given), items),
    peakBytes: () => tab.memory().peak,
  };
}

function llamaAnswerer(complete: (request: object) => Promise<LlamaReply>): Peer['answer'] {
  const settings = { temperature: 0, top_k: 1, repeat_penalty: 1, cache_prompt: true };
  return async (items) => {
    const replies = await Promise.all(
      items.map(({ prompt, maxTokens, stops, ignoresEnd }) =>
        complete({ prompt, max_tokens: maxTokens, stop: stops, ignore_eos: ignoresEnd, ...settings }),
      ),
    );
    const spent = (key: 'prompt_ms' | 'predicted_ms') => sum(replies.map(({ timings }) => timings[key]));
    return {
      answers: replies.map(({ choices, timings }) => ({ text: choices[0].text, tokens: timings.predicted_n })),
      promptShare: spent('prompt_ms') / (spent('prompt_ms') + spent('predicted_ms')),
    };
  };
}

export function wllamaPeer({ tab }: Visitor): Peer {
  const complete = (request: object) =>
    tab.page.evaluate(async (given) => (await window.peers.wllama()).complete(given), request);
  return {
    name: 'wllama',
    itemsInCall: 1,
    isSlow: true,
    cachesPrompts: true,
    answer: llamaAnswerer(complete),
    peakBytes: () => tab.memory().peak,
  };
}

/** llama.cpp's own server with four slots, from `LLAMA_SERVER` or PATH. Undefined if there is none. */
export async function nativePeer(exports: Exports, { threads }: Setting): Promise<Peer | undefined> {
  const probe = await listen(() => undefined);
  probe.close();
  const flags = ['-m', join(exports.path, 'model.gguf'), '-c', '8192', '-np', '4', '-ngl', '0', '-t', String(threads)];
  const address = ['--host', '127.0.0.1', '--port', new URL(probe.url).port];
  const server = spawn(process.env.LLAMA_SERVER ?? 'llama-server', [...flags, ...address], { stdio: 'ignore' });
  if (!(await once(server, 'spawn').catch(() => undefined))) return undefined;
  process.once('exit', () => server.kill());
  while (!(await fetch(`${probe.url}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error('llama-server could not load the model.');
    await sleep(200);
  }
  // The last request waits for all the others, which may take longer than fetch's five minutes.
  const dispatcher = new Agent({ headersTimeout: 0 });
  const complete = async (request: object) => {
    const body = JSON.stringify(request);
    const response = await fetch(`${probe.url}/v1/completions`, { method: 'POST', body, dispatcher });
    return (await response.json()) as LlamaReply;
  };
  return {
    name: 'llama.cpp, native',
    itemsInCall: Infinity,
    isSlow: false,
    cachesPrompts: true,
    answer: llamaAnswerer(complete),
    peakBytes: () => residentBytes(server.pid ?? 0, 'VmHWM'),
    close: () => server.kill(),
  };
}
