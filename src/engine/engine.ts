import { messageOf } from '../text/errors';
import { chooseBackend, type Backend, type BackendChoice, type BackendInfo, type Platform } from './backend';
import { Decoder, type Effort, type Tuning } from './decoding/decoder';
import type { Inspection, Trace } from './decoding/inspector';
import { jobsFor, PromptTooLong } from './decoding/job';
import type { Completion, DecodeRequest } from './decoding/request';
import type { Bits } from './model/matrix';
import { Tokenizer, type Spelled } from './model/tokenizer';
import { assertFits, layoutBytes } from './model/weights';
import type { Network } from './network';
import { inspectAdapter, type Adapter } from './sources/adapter';
import { inspectCheckpoint } from './sources/checkpoint';
import type { WeightStream } from './sources/files';
import { DownloadStash } from './sources/download-stash';
import { findCached, keeping } from './sources/model-cache';
import { filesOf, type ModelSource } from './sources/source';

export interface ModelRequest {
  source: ModelSource;
  adapter?: ModelSource;
  bits: Bits;
  backend: BackendChoice;
  /** A model trained here, which gains nothing from a GPU or from threads. */
  isTiny?: boolean;
}

/** What loading would do. */
export interface LoadPlan {
  from: 'hub' | 'cache' | 'folder';
  bytes: number;
  backend: BackendInfo;
  layers: number;
  width: number;
}

export interface ModelInfo {
  name: string;
  revision?: string;
  adapter?: { name: string; revision?: string };
  bits: Bits;
  layers: number;
  width: number;
  backend: BackendInfo;
  /** Whether the download could not be kept, and will be needed again on the next visit. */
  unkept: boolean;
}

/** A request's prompt and its right response as the model reads them, or why they do not fit its context. */
export type Encoded = { prompt: Spelled; gold: Spelled } | { problem: string };

export interface Examined {
  /** With the text of each answer token. */
  completions: (Completion & Spelled)[];
  traces: Trace[];
}

interface Base extends Pick<LoadPlan, 'from' | 'bytes'> {
  checkpoint: WeightStream;
  wasKept?: () => boolean;
}

const PROGRESS_INTERVAL_MS = 100;
/** Steps go on for this long before the page hears of them, since a fast device would outrun a busy page. */
const REPORT_INTERVAL_MS = 60;

/** One model's life: `prepare`, `load`, then `step` until done. A later `load` replaces it; to free its memory, end the worker. */
export class Engine {
  private prepared: { base: Base; adapter?: Adapter; bits: Bits; backend: Backend } | undefined;
  private loaded: { network: Network; tokenizer: Tokenizer; decoder: Decoder } | undefined;
  private lastStep: Promise<unknown> = Promise.resolve();

  constructor(private readonly platformFor: (bits: Bits) => Platform) {}

  /** Picks the backend and checks the model, without fetching its weights. */
  async prepare(request: ModelRequest): Promise<LoadPlan> {
    const { source, bits } = request;
    const backend = await chooseBackend(request.backend, this.platformFor(bits), request.isTiny);
    const base = await openBase(source, bits, backend);
    const adapter = request.adapter && (await openAdapter(request.adapter, base.checkpoint, bits));
    this.prepared = { base, adapter, bits, backend };
    const { layers, width } = base.checkpoint.layout.architecture;
    return { from: base.from, bytes: base.bytes + (adapter?.bytes ?? 0), backend: backend.info, layers, width };
  }

  /** Streams the weights to the backend. It reports the bytes read so far, and then Infinity. */
  async load(onProgress: (bytes: number) => void): Promise<ModelInfo> {
    if (!this.prepared) throw new Error('No model is prepared.');
    const { base, adapter, bits, backend } = this.prepared;
    let bytes = 0;
    let reportedAt = 0;
    const onBytes = (count: number) => {
      bytes += count;
      if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = performance.now();
      onProgress(bytes);
    };
    await this.lastStep;
    await this.loaded?.network.release();
    this.loaded = undefined;
    const { layout, read } = adapter ?? base.checkpoint;
    const network = await backend.open(layout);
    const documents = await read((name, matrix) => network.put(name, matrix), onBytes);
    onProgress(Infinity);
    const tokenizer = new Tokenizer(documents);
    this.loaded = { network, tokenizer, decoder: new Decoder(network, tokenizer) };
    return {
      name: base.checkpoint.name,
      revision: base.checkpoint.revision,
      adapter: adapter && { name: adapter.name, revision: adapter.revision },
      bits,
      layers: layout.architecture.layers,
      width: layout.architecture.width,
      backend: backend.info,
      unkept: base.wasKept?.() === false,
    };
  }

  /** Forgets unfinished items. */
  reset(tuning?: Tuning): void {
    const model = this.model();
    model.decoder = new Decoder(model.network, model.tokenizer, tuning);
  }

  /** Since the last reset. */
  effort(): Effort {
    return this.model().decoder.effort;
  }

  /** Adds the requests, runs one packed step or a few, and returns the items that they finished. */
  step(requests: DecodeRequest[]): Promise<Completion[]> {
    return this.advance(requests, [], Infinity);
  }

  /** As `step`, with inspections. It returns at the first answers, while their prompts are still cached for these. */
  async examine(requests: DecodeRequest[], inspections: Inspection[]): Promise<Examined> {
    const { decoder, tokenizer } = this.model();
    const completions = await this.advance(requests, inspections, 1);
    return {
      completions: completions.map((completion) => ({ ...completion, ...tokenizer.spell(completion.tokens) })),
      traces: decoder.inspector.take(),
    };
  }

  encode(items: { request: DecodeRequest; gold: string }[]): Encoded[] {
    const { network, tokenizer } = this.model();
    return items.map(({ request, gold }) => {
      try {
        const [{ prompt }] = jobsFor(request, tokenizer, network.architecture);
        return {
          prompt: tokenizer.spell(prompt.tokens),
          gold: tokenizer.spell(tokenizer.encodeAfter(prompt.text, ` ${gold}`)),
        };
      } catch (error) {
        if (error instanceof PromptTooLong) return { problem: error.message };
        throw error;
      }
    });
  }

  private advance(requests: DecodeRequest[], inspections: Inspection[], enough: number): Promise<Completion[]> {
    const { decoder, network } = this.model();
    // A stopped run's last step may still be on the GPU, and the network has one cache.
    const completions = this.lastStep.then(async () => {
      const deadline = performance.now() + REPORT_INTERVAL_MS;
      for (const inspection of inspections) decoder.inspector.submit(inspection);
      for (const request of requests) decoder.submit(request);
      const finished: Completion[] = [];
      do finished.push(...(await decoder.step()));
      while (decoder.unfinished > 0 && finished.length < enough && performance.now() < deadline);
      return finished;
    });
    this.lastStep = completions.catch(() => undefined);
    return completions.catch(async (error: unknown) => {
      await network.assertWell();
      throw error;
    });
  }

  private model() {
    if (!this.loaded) throw new Error('No model is loaded.');
    return this.loaded;
  }
}

async function openBase(source: ModelSource, bits: Bits, { memory }: Backend): Promise<Base> {
  const cached = source.kind === 'hub' ? await findCached(source.name, bits, source.revision) : undefined;
  if (cached) {
    assertFits(cached.layout.architecture, bits, memory);
    return { checkpoint: cached, from: 'cache', bytes: layoutBytes(cached.layout) };
  }
  const stash = new DownloadStash(source.name);
  const checkpoint = await inspectCheckpoint(await filesOf(source, stash), bits, memory);
  const { bytes } = checkpoint;
  return source.kind === 'hub'
    ? { ...keeping(checkpoint, bits, stash), from: 'hub', bytes }
    : { checkpoint, from: 'folder', bytes };
}

async function openAdapter(source: ModelSource, base: WeightStream, bits: Bits): Promise<Adapter> {
  try {
    return await inspectAdapter(await filesOf(source), base, bits);
  } catch (cause) {
    throw new Error(`The adapter ${source.name} cannot go over it. ${messageOf(cause)}`, { cause });
  }
}
