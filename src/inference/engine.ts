import { emptyMatrix, type Bits, type Matrix } from '../compute/matrix';
import type { Architecture } from '../model/architecture';
import { fingerprinter } from '../model/fingerprint';
import type { Network } from '../model/network';
import { inspectAdapter, type Adapter } from '../model/sources/adapter';
import { inspectCheckpoint } from '../model/sources/checkpoint';
import { DownloadStash } from '../model/sources/download-stash';
import type { WeightStream } from '../model/sources/files';
import { findCached, keeping } from '../model/sources/model-cache';
import { Denied, OnnxExport, Passing, Unreachable } from '../model/sources/refusals';
import { filesOf, type ModelSource } from '../model/sources/source';
import { Tokenizer } from '../model/tokenizer';
import { layoutBytes, trainableLayout, type Trainable } from '../model/weights';
import { sum } from '../stats/series';
import { messageOf } from '../text/errors';
import { WASM_MEMORY, type BackendInfo, type Platform } from './backends/backend';
import { deviceSpeed } from './backends/device-speed';
import { ladderFor, type Ladder, type Opened, type Wishes } from './backends/ladder';
import { Decoder, type Effort, type DecodeOptions } from './decoder';
import type { Inspection, Trace } from './inspector';
import { jobsFor, PromptTooLong, spellPrompt } from './job';
import { readingWarnings } from './reading-check';
import type { Completion, DecodeRequest } from './request';
import { Sweep, type Passage, type Variant } from './sweep';

export interface ModelRequest extends Wishes {
  source: ModelSource;
  adapter?: ModelSource;
  bits: Bits;
  /** A model trained here knows no English, so it is spared the reading check. */
  isTrainedHere?: boolean;
  trains?: Trainable;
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
  /** A hash of its weights as they are held, its adapter's included, and of its config and tokenizer. */
  fingerprint: string;
  adapter?: { name: string; revision?: string };
  bits: Bits;
  /** The type of a GGUF file whose weights are coarser than 8 bits. */
  quantization?: string;
  /** What its user should know before trusting its answers. */
  warnings?: string[];
  layers: number;
  heads: number;
  width: number;
  backend: BackendInfo;
  /** Whether the download could not be kept, and will be needed again on the next visit. */
  unkept: boolean;
}

export interface Refusal {
  /** The model that the refused one says it was exported from. */
  original?: string;
}

export interface Stepped {
  completions: Completion[];
  traces: Trace[];
  /** Requests that do not fit the model's context, and were not started. */
  tooLong: { id: string; problem: string }[];
}

interface Base extends Pick<LoadPlan, 'from' | 'bytes'> {
  checkpoint: WeightStream;
  wasKept?: () => boolean;
}

const FITS_ANYWHERE_BYTES = 1e7;
const PROGRESS_INTERVAL_MS = 100;
/** Steps go on for this long before the page hears of them, since a fast device would outrun a busy page. */
const REPORT_INTERVAL_MS = 60;

/** One model's life: `prepare`, `load`, then `step` until done. Its caller waits for each step before the next. */
export class Engine {
  private prepared: { base: Base; adapter?: Adapter; isTrainedHere: boolean; opened: Opened } | undefined;
  private sweep: Sweep | undefined;
  private refused: Refusal | undefined;
  private loaded: { network: Network; tokenizer: Tokenizer; decoder: Decoder } | undefined;

  constructor(private readonly platform: Platform) {}

  /** Checks the model, and finds a backend that takes it, without fetching its weights. */
  async prepare(request: ModelRequest): Promise<LoadPlan> {
    const { source, bits, isTrainedHere = false } = request;
    const ladder = ladderFor(request, this.platform);
    const base = await openBase(source, bits, ladder).catch((error: unknown) => {
      // A browser cannot tell a host that is down from a filter's refusal.
      if (error instanceof Unreachable || !(error instanceof Passing))
        this.refused = { original: error instanceof OnnxExport ? error.original : undefined };
      throw error;
    });
    const adapter = request.adapter && (await openAdapter(request.adapter, base.checkpoint));
    const { layout } = adapter ?? base.checkpoint;
    const opened = await ladder.open(request.trains ? trainableLayout(layout, request.trains) : layout);
    this.prepared = { base, adapter, isTrainedHere, opened };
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
    return deviceSpeed(ladderFor(request, this.platform), request.bits);
  }

  /** Streams the weights to the backend. It reports the bytes read so far, and then Infinity. */
  async load(onProgress: (bytes: number) => void): Promise<ModelInfo> {
    if (!this.prepared) throw new Error('No model is prepared.');
    const { base, adapter, isTrainedHere, opened } = this.prepared;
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
    const fingerprint = await fingerprinter();
    const put = (name: string, matrix: Matrix) => {
      if (!this.prepared) throw new Error('The engine was closed.');
      fingerprint.add(name, matrix.bytes);
      return network.put(name, matrix);
    };
    const documents = await read(put, onBytes).catch((error: unknown) => {
      if (error instanceof Denied) this.refused = {};
      throw error;
    });
    // A new adapter is no part of the model's identity, and changes nothing until it is trained.
    for (const [name, shape] of network.layout.shapes)
      if (!layout.shapes.has(name)) await network.put(name, emptyMatrix(shape));
    onProgress(Infinity);
    for (const [name, text] of Object.entries(documents)) fingerprint.add(name, text);
    const tokenizer = new Tokenizer(documents);
    const misreadings = isTrainedHere ? [] : await this.explained(readingWarnings(network, tokenizer));
    const warnings = [...(base.checkpoint.notes ?? []), ...misreadings];
    this.loaded = { network, tokenizer, decoder: new Decoder(network, tokenizer) };
    return {
      name: base.checkpoint.name,
      revision: base.checkpoint.revision,
      fingerprint: fingerprint.finish(),
      adapter: adapter && { name: adapter.name, revision: adapter.revision },
      bits: layout.bits,
      quantization: base.checkpoint.quantization,
      warnings: warnings.length > 0 ? warnings : undefined,
      layers: layout.architecture.layers,
      heads: layout.architecture.heads,
      width: layout.architecture.width,
      backend: opened.info,
      unkept: base.wasKept?.() === false,
    };
  }

  /** Forgets unfinished items. */
  reset(options?: DecodeOptions): void {
    const model = this.model();
    this.sweep = undefined;
    model.decoder = new Decoder(model.network, model.tokenizer, options);
  }

  isUnfinished(): boolean {
    return this.model().decoder.unfinished > 0;
  }

  /** Since the last reset. */
  effort(): Effort {
    return this.model().decoder.effort;
  }

  /** Adds the requests and the inspections, runs one packed step or a few, and returns what those finished. */
  step(requests: DecodeRequest[], inspections: Inspection[] = []): Promise<Stepped> {
    const { decoder } = this.model();
    const step = async () => {
      const deadline = performance.now() + REPORT_INTERVAL_MS;
      const [completions, tooLong]: [Completion[], Stepped['tooLong']] = [[], []];
      for (const inspection of inspections) decoder.inspector.submit(inspection);
      for (const request of requests) {
        try {
          decoder.submit(request);
        } catch (error) {
          if (!(error instanceof PromptTooLong)) throw error;
          tooLong.push({ id: request.id, problem: error.message });
        }
      }
      // Inspections follow a spelled answer, and must find its prompt still cached.
      do completions.push(...(await decoder.step()));
      while (decoder.unfinished > 0 && !completions.some(({ spelled }) => spelled) && performance.now() < deadline);
      return { completions, traces: decoder.inspector.take(), tooLong };
    };
    return this.explained(step());
  }

  /** A request's prompt and its right response as the model reads them. Throws if they do not fit its context. */
  spell(request: DecodeRequest): ReturnType<typeof spellPrompt> {
    const { network, tokenizer } = this.model();
    return spellPrompt(jobsFor(request, tokenizer, network.architecture)[0], tokenizer);
  }

  /** Reads the passage, and the donor of its patches, and returns their scores. Unfinished items are forgotten. */
  async beginSweep(passage: Passage, donor?: Passage): Promise<number[]> {
    this.reset();
    this.sweep = await this.explained(Sweep.open(this.model().network, passage, donor));
    return this.sweep.unedited;
  }

  /** The passage's score under each edit. Nothing else may run between its sweep's calls. */
  scoreVariants(variants: Variant[]): Promise<number[]> {
    if (!this.sweep) throw new Error('No sweep has begun.');
    return this.explained(this.sweep.scores(variants));
  }

  /** For an engine with no worker of its own to end. */
  close(): void {
    void this.prepared?.opened.network.device.release();
    this.prepared = undefined;
  }

  protected model() {
    if (!this.loaded) throw new Error('No model is loaded.');
    return this.loaded;
  }

  /** A device's own failure explains a failed step better than the step's error does. */
  protected explained<T>(work: Promise<T>): Promise<T> {
    return work.catch(async (error: unknown) => {
      await this.prepared?.opened.network.device.assertWell();
      throw error;
    });
  }
}

async function openBase(source: ModelSource, bits: Bits, ladder: Ladder): Promise<Base> {
  const cached = source.kind === 'hub' ? await findCached(source.name, bits, source.revision) : undefined;
  if (cached) return { checkpoint: cached, from: 'cache', bytes: layoutBytes(cached.layout) };
  const stash = new DownloadStash(source.name);
  const files = await filesOf(source, stash);
  // Asking for the GPU would slow the first picture.
  const limit = sum([...files.sizes.values()]) < FITS_ANYWHERE_BYTES ? WASM_MEMORY : await ladder.limit();
  const checkpoint = await inspectCheckpoint(files, bits, limit);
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
