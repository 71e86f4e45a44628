import { messageOf } from '../text/errors';
import type { BackendInfo, MemoryLimit, Platform } from './backends/backend';
import { Decoder, type Effort, type Tuning } from './decoder';
import type { Inspection, Trace } from './inspector';
import { jobsFor, PromptTooLong } from './job';
import type { Completion, DecodeRequest } from './request';
import { deviceSpeed } from './backends/device-speed';
import { ladderFor, type Opened, type Wishes } from './backends/ladder';
import type { Architecture } from '../model/architecture';
import type { Bits } from '../compute/matrix';
import { Tokenizer, type Spelled } from '../model/tokenizer';
import { assertFits, layoutBytes } from '../model/weights';
import type { Network } from '../model/network';
import { readingWarnings } from './reading-check';
import { inspectAdapter, type Adapter } from '../model/sources/adapter';
import { inspectCheckpoint } from '../model/sources/checkpoint';
import type { WeightStream } from '../model/sources/files';
import { DownloadStash } from '../model/sources/download-stash';
import { findCached, keeping } from '../model/sources/model-cache';
import { Denied, OnnxExport, Passing, Unreachable } from '../model/sources/refusals';
import { filesOf, type ModelSource } from '../model/sources/source';

export interface ModelRequest extends Wishes {
  source: ModelSource;
  adapter?: ModelSource;
  bits: Bits;
}

/** What loading would do. */
export interface LoadPlan {
  from: 'hub' | 'cache' | 'folder';
  bytes: number;
  backend: BackendInfo;
  architecture: Architecture;
}

export interface ModelInfo {
  name: string;
  revision?: string;
  adapter?: { name: string; revision?: string };
  bits: Bits;
  /** The type of a GGUF file whose weights are coarser than 8 bits. */
  quantization?: string;
  /** What its user should know before trusting its answers. */
  warnings?: string[];
  layers: number;
  width: number;
  backend: BackendInfo;
  /** Whether the download could not be kept, and will be needed again on the next visit. */
  unkept: boolean;
}

export interface Refusal {
  /** The model that the refused one says it was exported from. */
  original?: string;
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

/** One model's life: `prepare`, `load`, then `step` until done. A later `prepare` replaces it; to free its memory, end the worker. */
export class Engine {
  private prepared: { base: Base; adapter?: Adapter; isTiny: boolean; opened: Opened } | undefined;
  private refused: Refusal | undefined;
  private loaded: { network: Network; tokenizer: Tokenizer; decoder: Decoder } | undefined;
  private lastStep: Promise<unknown> = Promise.resolve();

  constructor(private readonly platform: Platform) {}

  /** Checks the model, and finds a backend that takes it, without fetching its weights. */
  async prepare(request: ModelRequest): Promise<LoadPlan> {
    const { source, bits, isTiny = false } = request;
    await this.lastStep;
    await this.prepared?.opened.network.release();
    this.prepared = this.loaded = this.refused = undefined;
    const ladder = await ladderFor(request, this.platform);
    const base = await openBase(source, bits, ladder.limit).catch((error: unknown) => {
      // A browser cannot tell a host that is down from a filter's refusal.
      if (error instanceof Unreachable || !(error instanceof Passing))
        this.refused = { original: error instanceof OnnxExport ? error.original : undefined };
      throw error;
    });
    const adapter = request.adapter && (await openAdapter(request.adapter, base.checkpoint));
    const { layout } = adapter ?? base.checkpoint;
    assertFits(layout, ladder.limit);
    const opened = await ladder.open(layout);
    this.prepared = { base, adapter, isTiny, opened };
    const { architecture } = layout;
    return { from: base.from, bytes: base.bytes + (adapter?.bytes ?? 0), backend: opened.info, architecture };
  }

  /** Undefined unless the last failure lay with the model's files, and trying them again would not help. */
  refusal(): Refusal | undefined {
    return this.refused;
  }

  /** Multiply-adds a second. An engine that is timed holds no model. */
  async speed(request: Pick<ModelRequest, 'backend' | 'bits'>): Promise<number | undefined> {
    const adapter = request.backend === 'webgpu' ? await this.platform.findAdapter() : '';
    // It would take a software adapter minutes.
    if (typeof adapter !== 'string' && adapter.isSoftware) return undefined;
    return deviceSpeed(await ladderFor(request, this.platform), request.bits);
  }

  /** Streams the weights to the backend. It reports the bytes read so far, and then Infinity. */
  async load(onProgress: (bytes: number) => void): Promise<ModelInfo> {
    if (!this.prepared) throw new Error('No model is prepared.');
    const { base, adapter, isTiny, opened } = this.prepared;
    const { network } = opened;
    let bytes = 0;
    let reportedAt = 0;
    const onBytes = (count: number) => {
      bytes += count;
      if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = performance.now();
      onProgress(bytes);
    };
    const { layout, read } = adapter ?? base.checkpoint;
    const documents = await read((name, matrix) => network.put(name, matrix), onBytes).catch((error: unknown) => {
      if (error instanceof Denied) this.refused = {};
      throw error;
    });
    onProgress(Infinity);
    const tokenizer = new Tokenizer(documents);
    const misreadings = isTiny ? [] : await explained(network, readingWarnings(network, tokenizer));
    const warnings = [...(base.checkpoint.notes ?? []), ...misreadings];
    this.loaded = { network, tokenizer, decoder: new Decoder(network, tokenizer) };
    return {
      name: base.checkpoint.name,
      revision: base.checkpoint.revision,
      adapter: adapter && { name: adapter.name, revision: adapter.revision },
      bits: layout.bits,
      quantization: base.checkpoint.quantization,
      warnings: warnings.length > 0 ? warnings : undefined,
      layers: layout.architecture.layers,
      width: layout.architecture.width,
      backend: opened.info,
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
    return explained(network, completions);
  }

  private model() {
    if (!this.loaded) throw new Error('No model is loaded.');
    return this.loaded;
  }
}

/** A device's own failure explains a failed step better than the step's error does. */
function explained<T>(network: Network, work: Promise<T>): Promise<T> {
  return work.catch(async (error: unknown) => {
    await network.assertWell();
    throw error;
  });
}

async function openBase(source: ModelSource, bits: Bits, memory: MemoryLimit): Promise<Base> {
  const cached = source.kind === 'hub' ? await findCached(source.name, bits, source.revision) : undefined;
  if (cached) return { checkpoint: cached, from: 'cache', bytes: layoutBytes(cached.layout) };
  const stash = new DownloadStash(source.name);
  const checkpoint = await inspectCheckpoint(await filesOf(source, stash), bits, memory);
  const { bytes } = checkpoint;
  return source.kind === 'hub'
    ? { ...keeping(checkpoint, stash), from: 'hub', bytes }
    : { checkpoint, from: 'folder', bytes };
}

async function openAdapter(source: ModelSource, base: WeightStream): Promise<Adapter> {
  try {
    return await inspectAdapter(await filesOf(source), base);
  } catch (cause) {
    throw new Error(`The adapter ${source.name} cannot go over it. ${messageOf(cause)}`, { cause });
  }
}
