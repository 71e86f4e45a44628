import type { BackendInfo } from '../inference/backends/backend';
import type { LoadPlan, ModelInfo, ModelRequest } from '../inference/engine';
import { EngineClient } from '../inference/engine-client';
import { gpuTrouble } from '../compute/gpu/adapter';
import { discardUnfinished, listCached, type CacheEntry } from '../model/sources/cache-index';
import type { ModelSource } from '../model/sources/source';
import type { Job } from '../runs/job';
import { FIRST_QWENS, listedModel } from '../runs/models/listed';
import { DEFAULT_BITS } from '../runs/grid/presets';
import type { RunModel } from '../formats/run-file';
import { messageOf } from '../text/errors';
import type { ModelChoice, ModelShelf } from './model-shelf.svelte';

export type LoadPhase =
  | { name: 'checking' }
  | { name: 'confirming'; plan: LoadPlan; accept: () => void }
  | { name: 'reading'; plan: LoadPlan; bytes: number; seconds: number }
  | { name: 'building' };

export interface ReadyModel {
  engine: EngineClient;
  info: ModelInfo;
  request: ModelRequest;
}

/** The model that a refused one was made from. */
export interface Alternative {
  refused: string;
  model: string;
}

/** A worker or a GPU that keeps dying before it has answered anything is given up. */
const MAX_FRUITLESS_TRIES = 3;

/** The one model that the page holds, and its way there. */
export class ModelState {
  /** Undefined unless a load is under way. */
  phase = $state.raw<LoadPhase>();
  backend = $state.raw<BackendInfo>();
  /** The model that is loaded, or on its way. */
  planned = $state.raw<Pick<LoadPlan, 'architecture'> & { name: string }>();
  ready = $state.raw<ReadyModel>();
  /** The models that this browser holds whole. */
  cached = $state.raw<CacheEntry[]>([]);
  /** For the last load, if it failed. */
  alternative = $state.raw<Alternative>();
  private engine: EngineClient | undefined;
  private loading = '';
  /** Of the last load, which may have failed since. */
  private wasOnGpu = false;
  private decline: (() => void) | undefined;

  constructor(private readonly shelf: ModelShelf) {
    void this.refreshCached();
  }

  /** The smallest Qwen, in whichever form this browser holds it. */
  get heldQwen(): string | undefined {
    return FIRST_QWENS.find((id) => this.cached.some((entry) => entry.id === id && entry.bits === DEFAULT_BITS));
  }

  /** Whether it can be loaded with no download, and no folder to pick. */
  async isAtHand({ experiment: { model, adapter, bits } }: ModelChoice): Promise<boolean> {
    await this.refreshCached();
    const isKept = this.shelf.has(model) || this.cached.some((entry) => entry.id === model && entry.bits === bits);
    return isKept && (!adapter || adapter === this.shelf.adapterFolder?.name);
  }

  /**
   * Loads the model if need be, and does a job on it. If the worker or the GPU is lost, it loads the same weights again
   * for another job, and without the GPU if that keeps failing. `earlier` is the model that began the work. It
   * throws what fails, and returns if cancelled.
   */
  async work(
    choice: ModelChoice,
    doJob: (ready: ReadyModel) => Promise<(Job & { progress?: { done: number } }) | undefined>,
    earlier?: Omit<RunModel, 'backend'>,
  ): Promise<void> {
    let withoutGpu: string | undefined;
    const stepsDown = (cause: unknown) => {
      if (!this.wasOnGpu || choice.experiment.backend !== 'auto') return false;
      withoutGpu = gpuTrouble(cause);
      return withoutGpu !== undefined;
    };
    for (let [fruitless, done] = [1, 0]; ; fruitless++) {
      const request = this.shelf.requestFor(choice, earlier).then((own) => ({ ...own, withoutGpu }));
      let ready;
      try {
        ready = await this.obtain(choice.experiment.model, request);
      } catch (error) {
        if (error instanceof Error && stepsDown(error.cause)) continue;
        throw error;
      }
      if (!ready) return;
      if (earlier) assertSameWeights(earlier, ready.info);
      earlier ??= { ...ready.info, recipe: choice.recipe };
      const job = await doJob(ready);
      if (job?.status !== 'failed') return;
      // After a failed step the device or the cache may be in any state.
      this.unload();
      if (job.progress && job.progress.done > done) [fruitless, done] = [0, job.progress.done];
      if (job.wasInterrupted && fruitless < MAX_FRUITLESS_TRIES) continue;
      if (!stepsDown(job.cause)) throw new Error(job.error);
    }
  }

  /** Cancels a load and frees what it has downloaded, or frees the loaded model. */
  release(): void {
    const { phase, loading } = this;
    this.unload();
    if (phase?.name === 'reading' && phase.plan.from === 'hub') void discardUnfinished(loading).catch(() => undefined);
  }

  async refreshCached(): Promise<void> {
    this.cached = (await listCached()).filter(({ isWhole }) => isWhole);
  }

  /** The model, loaded unless it already is. Undefined if the load is cancelled. */
  private async obtain(name: string, requested: Promise<ModelRequest>): Promise<ReadyModel | undefined> {
    const checking = (this.phase = { name: 'checking' });
    let engine = this.engine;
    this.alternative = undefined;
    try {
      const request = await requested;
      if (this.phase !== checking) return undefined;
      if (this.ready && isLoadedAs(this.ready, request)) {
        this.phase = undefined;
        return this.ready;
      }
      this.unload();
      engine = this.engine = new EngineClient();
      [this.phase, this.loading, this.wasOnGpu] = [checking, name, false];
      const plan = await engine.prepare(request);
      [this.backend, this.planned] = [plan.backend, { name, architecture: plan.architecture }];
      this.wasOnGpu = plan.backend.name === 'webgpu';
      // A listed model's size already stands beside the Run button, and beside no button that resumes a run.
      const { source } = request;
      if (plan.from === 'hub' && source.kind === 'hub' && (source.revision || !listedModel(name)))
        await this.confirm(plan);
      // Otherwise a browser that runs short of space may drop the model, and the runs with it.
      if (plan.from === 'hub' && isSecureContext) void navigator.storage.persist().catch(() => undefined);

      const start = performance.now();
      const showProgress = (bytes: number) => {
        if (this.engine !== engine || this.ready) return;
        const seconds = (performance.now() - start) / 1000;
        this.phase = bytes === Infinity ? { name: 'building' } : { name: 'reading', plan, bytes, seconds };
      };
      showProgress(0);
      this.ready = { engine, request, info: await engine.load(showProgress) };
      this.phase = undefined;
      return this.ready;
    } catch (cause) {
      const refusal = await engine?.refusal().catch(() => undefined);
      if (this.engine !== engine) return undefined;
      const model = refusal && (refusal.original ?? listedModel(name)?.original);
      this.unload();
      this.alternative = model ? { refused: name, model } : undefined;
      throw new Error(`Cannot load ${name}: ${messageOf(cause)}`, { cause });
    } finally {
      void this.refreshCached();
    }
  }

  private unload(): void {
    this.engine?.close();
    this.decline?.();
    this.engine = this.ready = this.phase = this.backend = this.planned = undefined;
  }

  private confirm(plan: LoadPlan): Promise<void> {
    return new Promise((accept, reject) => {
      this.decline = () => reject(new Error('The download was declined.'));
      this.phase = { name: 'confirming', plan, accept };
    });
  }
}

function isLoadedAs({ request: loaded, info }: ReadyModel, wanted: ModelRequest): boolean {
  const isSame = (part: 'source' | 'adapter', revision?: string) => {
    // Two folders may share a name.
    const identity = (source?: ModelSource) => (source?.kind === 'folder' ? source.files : source?.name);
    const source = wanted[part];
    const isOtherRevision = source?.kind === 'hub' && source.revision !== undefined && source.revision !== revision;
    return identity(loaded[part]) === identity(source) && !isOtherRevision;
  };
  const isSameModel = isSame('source', info.revision) && isSame('adapter', info.adapter?.revision);
  return isSameModel && loaded.bits === wanted.bits && [loaded.backend, info.backend.name].includes(wanted.backend);
}

function assertSameWeights(earlier: Omit<RunModel, 'backend'>, now: ModelInfo): void {
  const facts = ({ revision, adapter, layers, width }: typeof earlier) =>
    [revision, adapter?.revision, layers, width].join();
  if (facts(earlier) !== facts(now))
    throw new Error(`${now.name} is no longer the model that began this run. Start a new run.`);
}
