import { messageOf } from '../text/errors';
import { chooseBackend, type Backend, type BackendChoice, type BackendInfo, type Platform } from './backend';
import { Decoder } from './decoding/decoder';
import type { Completion, DecodeRequest } from './decoding/request';
import { Network } from './graph/network';
import type { Bits } from './model/matrix';
import { Tokenizer } from './model/tokenizer';
import { weightBytes } from './model/weights';
import { inspectAdapter, type Adapter } from './sources/adapter';
import { assertFits, inspectCheckpoint, type Checkpoint, type LoadedWeights } from './sources/checkpoint';
import { findCached, readAndKeep } from './sources/model-cache';
import { filesOf, type ModelSource } from './sources/source';

export interface ModelRequest {
  source: ModelSource;
  adapter?: ModelSource;
  bits: Bits;
  backend: BackendChoice;
  /** A model trained here, whose cost is in attention and not in its weights. */
  isTiny?: boolean;
}

/** What loading would do. */
export interface LoadPlan {
  from: 'hub' | 'cache' | 'folder';
  bytes: number;
  backend: BackendInfo;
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

interface Prepared {
  checkpoint: Pick<Checkpoint, 'name' | 'revision' | 'architecture'>;
  adapter?: Adapter;
  bits: Bits;
  backend: Backend;
  isTiny?: boolean;
  read: (onBytes: (count: number) => void) => Promise<LoadedWeights & { kept?: boolean }>;
}

const PROGRESS_INTERVAL_MS = 100;
/** A tiny model's steps are shorter than the wait for a busy page, which is busiest as it first draws its figures. */
const TINY_STEPS = { first: 200, later: 40 };

/** One model's life: `prepare`, `load`, then `step` until done. A later `load` replaces it; to free its memory, end the worker. */
export class Engine {
  private prepared: Prepared | undefined;
  private loaded: { network: Promise<Network>; tokenizer: Tokenizer; backend: Backend; isTiny?: boolean } | undefined;
  private decoder: Promise<Decoder> | undefined;
  private lastStep: Promise<unknown> = Promise.resolve();

  constructor(private readonly platformFor: (request: ModelRequest) => Promise<Platform>) {}

  /** Picks the backend and checks the model, without fetching its weights. */
  async prepare(request: ModelRequest): Promise<LoadPlan> {
    const { source, bits } = request;
    const backend = await chooseBackend(request.backend, await this.platformFor(request), request.isTiny);
    const { from, bytes, ...base } = await openBase(source, bits, backend);
    const adapter = request.adapter && (await openAdapter(request.adapter, base.checkpoint, bits));
    this.prepared = { ...base, adapter, bits, backend, isTiny: request.isTiny };
    return { from, bytes: bytes + (adapter?.bytes ?? 0), backend: backend.info };
  }

  /** Reports the bytes read so far, and then Infinity while the graph is built. */
  async load(onProgress: (bytes: number) => void): Promise<ModelInfo> {
    if (!this.prepared) throw new Error('No model is prepared.');
    const { checkpoint, adapter, bits, backend, read, isTiny } = this.prepared;
    let bytes = 0;
    let reportedAt = 0;
    const onBytes = (count: number) => {
      bytes += count;
      if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = performance.now();
      onProgress(bytes);
    };
    const { kept, ...base } = await read(onBytes);
    const { architecture, documents, weights } = (await adapter?.apply(base, onBytes)) ?? { ...checkpoint, ...base };
    onProgress(Infinity);
    await this.lastStep;
    await (await this.loaded?.network)?.release();
    this.loaded = this.decoder = undefined;
    const tokenizer = new Tokenizer(documents);
    const network = Network.create(architecture, weights, backend.runtime);
    // A tiny model's first items are sent while the runtime starts. A failure then comes from the first step.
    await (isTiny ? void network.catch(() => undefined) : network);
    this.loaded = { network, tokenizer, backend, isTiny };
    return {
      name: checkpoint.name,
      revision: checkpoint.revision,
      adapter: adapter && { name: adapter.name, revision: adapter.revision },
      bits,
      layers: architecture.layers,
      width: architecture.width,
      backend: backend.info,
      unkept: kept === false,
    };
  }

  /** Forgets unfinished items. */
  reset(): void {
    this.decoder = undefined;
  }

  /** Adds the requests, runs one packed step or a few, and returns the items that they finished. */
  step(requests: DecodeRequest[]): Promise<Completion[]> {
    if (!this.loaded) throw new Error('No model is loaded.');
    const { network, tokenizer, backend, isTiny } = this.loaded;
    const most = isTiny ? TINY_STEPS[this.decoder ? 'later' : 'first'] : 1;
    const opened = (this.decoder ??= network.then((built) => new Decoder(built, tokenizer, backend.limits)));
    // A stopped run's last step may still be on the GPU, and the network has one cache.
    const completions = Promise.all([opened, this.lastStep]).then(async ([decoder]) => {
      for (const request of requests) decoder.submit(request);
      const finished = await decoder.step();
      for (let steps = 1; steps < most && decoder.unfinished > 0; steps++) finished.push(...(await decoder.step()));
      return finished;
    });
    this.lastStep = completions.catch(() => undefined);
    return completions;
  }
}

type Base = Pick<Prepared, 'checkpoint' | 'read'> & Pick<LoadPlan, 'from' | 'bytes'>;

async function openBase(source: ModelSource, bits: Bits, { memory }: Backend): Promise<Base> {
  const cached = source.kind === 'hub' ? await findCached(source.name, bits) : undefined;
  if (cached) {
    assertFits(cached.architecture, bits, memory);
    return { checkpoint: cached, read: cached.read, from: 'cache', bytes: weightBytes(cached.architecture, bits) };
  }
  const checkpoint = await inspectCheckpoint(await filesOf(source), bits, memory);
  const { bytes } = checkpoint;
  if (source.kind !== 'hub') return { checkpoint, read: checkpoint.read, from: 'folder', bytes };
  return { checkpoint, read: (onBytes) => readAndKeep(checkpoint, bits, onBytes), from: 'hub', bytes };
}

async function openAdapter(source: ModelSource, base: Prepared['checkpoint'], bits: Bits): Promise<Adapter> {
  try {
    return await inspectAdapter(await filesOf(source), base.architecture, bits);
  } catch (cause) {
    throw new Error(`The adapter ${source.name} cannot go over it. ${messageOf(cause)}`, { cause });
  }
}
