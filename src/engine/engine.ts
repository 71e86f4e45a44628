import { chooseBackend, type Backend, type BackendChoice, type BackendInfo, type Platform } from './backend';
import { Decoder, type Completion, type DecodeRequest } from './decoding/decoder';
import { Network } from './graph/network';
import type { Bits } from './model/matrix';
import { Tokenizer } from './model/tokenizer';
import { weightBytes } from './model/weights';
import { assertFits, inspectCheckpoint, type Checkpoint, type LoadedWeights } from './sources/checkpoint';
import { blobFiles, type ModelFiles } from './sources/files';
import { httpFiles, hubFiles } from './sources/hub';
import { findCached, readAndKeep } from './sources/model-cache';

export type ModelSource =
  | { kind: 'hub'; name: string; endpoint: string }
  /** A folder that the user picked. */
  | { kind: 'folder'; name: string; files: Record<string, Blob> }
  /** A folder that the command line serves. */
  | { kind: 'served'; name: string; url: string; sizes: Record<string, number>; revision?: string };

export interface ModelRequest {
  source: ModelSource;
  bits: Bits;
  backend: BackendChoice;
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
  bits: Bits;
  layers: number;
  width: number;
  backend: BackendInfo;
  /** Whether the download could not be kept, and will be needed again on the next visit. */
  unkept: boolean;
}

interface Prepared {
  checkpoint: Pick<Checkpoint, 'name' | 'revision' | 'architecture'>;
  bits: Bits;
  backend: Backend;
  read: (onBytes: (count: number) => void) => Promise<LoadedWeights & { kept?: boolean }>;
}

const PROGRESS_INTERVAL_MS = 100;

/** One model's life: `prepare`, `load`, then `step` until done. To free the model, end its worker. */
export class Engine {
  private prepared: Prepared | undefined;
  private loaded: { network: Network; tokenizer: Tokenizer; backend: Backend } | undefined;
  private decoder: Decoder | undefined;
  private lastStep: Promise<unknown> = Promise.resolve();

  constructor(private readonly platformFor: (bits: Bits) => Platform) {}

  /** Picks the backend and checks the model, without fetching its weights. */
  async prepare({ source, bits, backend: choice }: ModelRequest): Promise<LoadPlan> {
    const backend = await chooseBackend(choice, this.platformFor(bits));
    const cached = source.kind === 'hub' ? await findCached(source.name, bits) : undefined;
    if (cached) {
      assertFits(cached.architecture, bits, backend.memory);
      this.prepared = { checkpoint: cached, bits, backend, read: cached.read };
      return { from: 'cache', bytes: weightBytes(cached.architecture, bits), backend: backend.info };
    }
    const checkpoint = await inspectCheckpoint(await filesOf(source), bits, backend.memory);
    const read: Prepared['read'] =
      source.kind === 'hub' ? (onBytes) => readAndKeep(checkpoint, bits, onBytes) : checkpoint.read;
    this.prepared = { checkpoint, bits, backend, read };
    return { from: source.kind === 'hub' ? 'hub' : 'folder', bytes: checkpoint.bytes, backend: backend.info };
  }

  /** Reports the bytes read so far, and then Infinity while the graph is built. */
  async load(onProgress: (bytes: number) => void): Promise<ModelInfo> {
    if (!this.prepared) throw new Error('No model is prepared.');
    const { checkpoint, bits, backend, read } = this.prepared;
    let bytes = 0;
    let reportedAt = 0;
    const { documents, weights, kept } = await read((count) => {
      bytes += count;
      if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = performance.now();
      onProgress(bytes);
    });
    onProgress(Infinity);
    const { name, revision, architecture } = checkpoint;
    const tokenizer = new Tokenizer(documents);
    this.loaded = { network: await Network.create(architecture, weights, backend.runtime), tokenizer, backend };
    const { layers, width } = architecture;
    return { name, revision, bits, layers, width, backend: backend.info, unkept: kept === false };
  }

  /** Forgets unfinished items. */
  reset(): void {
    this.decoder = undefined;
  }

  /** Adds the requests, runs one packed step, and returns the items that it finished. */
  step(requests: DecodeRequest[]): Promise<Completion[]> {
    if (!this.loaded) throw new Error('No model is loaded.');
    const { network, tokenizer, backend } = this.loaded;
    const decoder = (this.decoder ??= new Decoder(network, tokenizer, backend.limits));
    // A stopped run's last step may still be on the GPU, and the network has one cache.
    const completions = this.lastStep.then(() => {
      for (const request of requests) decoder.submit(request);
      return decoder.step();
    });
    this.lastStep = completions.catch(() => undefined);
    return completions;
  }
}

async function filesOf(source: ModelSource): Promise<ModelFiles> {
  switch (source.kind) {
    case 'hub':
      return hubFiles(source.name, source.endpoint);
    case 'folder':
      return blobFiles(source.name, source.files);
    case 'served':
      return {
        ...httpFiles(source.name, source.url, new Map(Object.entries(source.sizes))),
        revision: source.revision,
      };
  }
}
