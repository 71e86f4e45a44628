// The owner of the loaded model. Views, lessons, training and commands borrow it, one at a time.
import { gpuTrouble } from '../compute/gpu/adapter';
import type { BackendInfo, EngineName } from '../inference/backends/backend';
import type { Engine, LoadPlan, ModelInfo, ModelRequest, Refusal } from '../inference/engine';
import { discardUnfinished } from '../model/sources/cache-index';
import type { ModelSource } from '../model/sources/source';
import { Declined, messageOf } from '../text/errors';
import type { Recipe } from '../training/recipe';
import { retrying } from '../workers/interruption';
import type { Link } from '../workers/link';
import type { Experiment } from '../experiments/experiment';
import { needsOriginal, withoutInternals } from '../experiments/models/engines';
import { listedModel } from '../experiments/models/listed';
import { isSameModel, recordOf, type ModelRecord } from '../experiments/models/record';
import { Observable } from './observable';

export interface ModelChoice {
  experiment: Pick<Experiment, 'model' | 'adapter' | 'bits' | 'backend' | 'endpoint'>;
  recipe?: Recipe;
  /** Its files, where its name is not enough to find them. */
  source?: ModelSource;
  trains?: ModelRequest['trains'];
  threads?: number;
  /** No other engine will do. */
  isNative?: boolean;
}

/** What differs between the page and the command line. */
export interface Machine {
  openEngine(name: EngineName): Link<Engine>;
  /** `earlier` is the model that began the work, whose revision is wanted. */
  find(choice: ModelChoice, earlier?: ModelRecord): Promise<Pick<ModelRequest, 'source' | 'adapter'>>;
}

export type LoadPhase =
  /** `remote` is the host that it waits for, where the model is not at hand. */
  | { name: 'checking'; remote?: string }
  | { name: 'confirming'; plan: LoadPlan; accept: () => void }
  | { name: 'reading'; plan: LoadPlan; bytes: number; seconds: number }
  | { name: 'building' };

export interface ReadyModel {
  engine: Link<Engine>;
  info: ModelInfo;
  request: ModelRequest;
}

/** The model that a refused one was made from. */
export interface Alternative {
  refused: string;
  model: string;
}

/** One turn with the model. */
export interface Loan {
  readonly borrower: string;
  isCancelled: boolean;
  /** Gives up its place in the queue, or a load under way. A job sees `isCancelled` between its steps. */
  cancel(): void;
  /** Has its borrower stop, as its own Stop would. */
  stop?: () => void;
  /**
   * Loads the model if need be, and does the job on it. If the worker or the GPU is lost, it loads the same weights for
   * another try, and without the GPU if that keeps failing. `earlier` is the model that began the work, and `done`
   * tells whether a try got anywhere.
   */
  use<T>(
    choice: ModelChoice,
    progress: { earlier?: ModelRecord; done?: () => number },
    work: (ready: ReadyModel) => Promise<T>,
  ): Promise<T>;
}

export class CannotLoad extends Error {}

export class Host extends Observable {
  /** Undefined unless a load is under way. */
  phase: LoadPhase | undefined;
  /** The model that is loaded, or on its way. */
  planned: (LoadPlan & { name: string }) | undefined;
  ready: ReadyModel | undefined;
  /** The model of the last load, if that failed and was not called off. */
  failed: string | undefined;
  /** For that model. */
  alternative: Alternative | undefined;
  private readonly queue: Loan[] = [];
  private lastTurn: Promise<unknown> = Promise.resolve();
  private engine: Link<Engine> | undefined;
  /** Of the last load, which may have failed since. */
  private wasOnGpu = false;
  private decline: (() => void) | undefined;

  constructor(private readonly machine: Machine) {
    super();
  }

  get borrower(): string | undefined {
    return this.queue.at(0)?.borrower;
  }

  get isBusy(): boolean {
    return this.queue.length > 0;
  }

  get backend(): BackendInfo | undefined {
    return this.planned?.backend;
  }

  /** The work starts once all earlier loans have ended, their last steps included. Cancelled, it fails with no error. */
  borrow(borrower: string, work: (loan: Loan) => Promise<unknown>, stop?: () => void): Loan & { ended: Promise<void> } {
    const loan: Loan = {
      borrower,
      stop,
      isCancelled: false,
      cancel: () => {
        loan.isCancelled = true;
        if (this.queue[0] === loan && this.phase) this.abandonLoad();
      },
      use: (...given) => this.use(loan, ...given),
    };
    const ended = this.lastTurn.then(async () => {
      try {
        if (!loan.isCancelled) await work(loan);
      } catch (error) {
        if (!loan.isCancelled) throw error;
      } finally {
        this.queue.shift();
        this.changed();
      }
    });
    this.lastTurn = ended.catch(() => undefined);
    this.queue.push(loan);
    this.changed();
    return Object.assign(loan, { ended });
  }

  /** So that another view can have the model. */
  stopBorrower(): void {
    const loan = this.queue.at(0);
    if (loan?.stop) loan.stop();
    else loan?.cancel();
  }

  /** Frees the model. */
  unload(): void {
    this.engine?.close();
    this.decline?.();
    this.engine = this.ready = this.phase = this.planned = undefined;
    this.changed();
  }

  private async use<T>(
    loan: Loan,
    choice: ModelChoice,
    progress: Parameters<Loan['use']>[1],
    work: (ready: ReadyModel) => Promise<T>,
    withoutGpu?: string,
  ): Promise<T> {
    let { earlier } = progress;
    const attempt = async () => {
      const ready = await this.load(loan, choice, earlier, withoutGpu);
      const now = recordOf(ready.info, choice.recipe);
      if (!isSameModel((earlier ??= now), now)) {
        throw new CannotLoad(
          `${now.name} is no longer the model that began this run. Choose that one, or start a new run.`,
        );
      }
      return work(ready).catch((error: unknown) => {
        // After a failed step the device or the cache may be in any state.
        if (!(error instanceof Declined)) this.unload();
        throw error;
      });
    };
    try {
      return await retrying(attempt, progress.done);
    } catch (error) {
      const trouble = gpuTrouble(error instanceof CannotLoad ? error.cause : error);
      if (!trouble || !this.wasOnGpu || choice.experiment.backend !== 'auto') throw error;
      return this.use(loan, choice, { ...progress, earlier }, work, trouble);
    }
  }

  private async load(loan: Loan, choice: ModelChoice, earlier?: ModelRecord, withoutGpu?: string): Promise<ReadyModel> {
    const { model: name, bits, backend, endpoint } = choice.experiment;
    if (endpoint && choice.isNative) throw new Declined(withoutInternals('endpoint'));
    let engine: Link<Engine> | undefined;
    let refusal: Refusal | undefined;
    this.failed = this.alternative = undefined;
    this.enter({ name: 'checking' });
    try {
      const found = choice.source ? { source: choice.source } : await this.machine.find(choice, earlier);
      const { recipe, trains, threads } = choice;
      const original = listedModel(name)?.original;
      const request = {
        ...found,
        bits,
        backend,
        withoutGpu,
        isTrainedHere: recipe !== undefined,
        trains,
        threads,
        original,
      };
      const { source } = request;
      const prepareOn = (engineName: EngineName) => {
        if (loan.isCancelled) throw new Error('It was cancelled.');
        this.engine?.close();
        this.ready = undefined;
        this.planned = undefined;
        this.wasOnGpu = false;
        engine = this.engine = this.machine.openEngine(engineName);
        return engine.prepare(request);
      };
      if (this.ready && !loan.isCancelled && isLoadedAs(this.ready, request)) return this.ready;
      this.enter({ name: 'checking', remote: remoteOf(source) });
      const plan = await prepareOn(endpoint ? 'endpoint' : 'lengthwise').catch(async (error: unknown) => {
        refusal = await engine?.refusal().catch(() => undefined);
        if (!refusal?.isOnnx) throw error;
        if (choice.isNative || request.adapter) throw new Error(needsOriginal(refusal.original ?? original));
        return prepareOn('transformers.js');
      });
      this.planned = { ...plan, name };
      this.wasOnGpu = plan.backend.name === 'webgpu';
      if (plan.from === 'hub' && source.kind === 'hub') {
        // A listed model's size already stands beside the Run button, and beside no button that resumes a run.
        if (source.revision || !listedModel(name)) await this.confirm(plan);
        // Otherwise a browser that runs short of space may drop the model, and the runs with it.
        if (isSecureContext) void navigator.storage.persist().catch(() => undefined);
      }
      const start = performance.now();
      const showProgress = (bytes: number) => {
        if (this.engine !== engine || this.ready) return;
        const seconds = (performance.now() - start) / 1000;
        this.enter(bytes === Infinity ? { name: 'building' } : { name: 'reading', plan, bytes, seconds });
      };
      showProgress(0);
      if (!engine) throw new Error('No engine was opened.');
      return (this.ready = { engine, request, info: await engine.load(showProgress) });
    } catch (cause) {
      refusal ??= await engine?.refusal().catch(() => undefined);
      const model = refusal && !loan.isCancelled && (refusal.original ?? listedModel(name)?.original);
      this.alternative = model ? { refused: name, model } : undefined;
      if (!loan.isCancelled) this.failed = name;
      if (engine) this.unload();
      throw new CannotLoad(`Cannot load ${name}: ${messageOf(cause)}`, { cause });
    } finally {
      this.enter(undefined);
    }
  }

  /** It also frees what has been downloaded. */
  private abandonLoad(): void {
    const { phase, planned } = this;
    if (!this.ready) this.unload();
    if (phase?.name === 'reading' && planned?.from === 'hub')
      void discardUnfinished(planned.name).catch(() => undefined);
  }

  private enter(phase: LoadPhase | undefined): void {
    this.phase = phase;
    this.changed();
  }

  private confirm(plan: LoadPlan): Promise<void> {
    return new Promise((accept, reject) => {
      this.decline = () => reject(new Error('The download was declined.'));
      this.enter({ name: 'confirming', plan, accept });
    });
  }
}

function remoteOf(source: ModelSource): string | undefined {
  if (source.kind === 'endpoint') return new URL(source.url).host;
  return source.kind === 'hub' ? new URL(source.endpoint).host : undefined;
}

/** Whether loading would read the same files again. A server is always asked anew what it has. */
function isLoadedAs({ request: loaded, info }: ReadyModel, wanted: ModelRequest): boolean {
  const isSame = (part: 'source' | 'adapter', revision?: string) => {
    // Two folders may share a name.
    const filesOf = (source?: ModelSource) => (source && 'files' in source ? source.files : source?.name);
    const source = wanted[part];
    const isOtherRevision = source?.kind === 'hub' && source.revision !== undefined && source.revision !== revision;
    return filesOf(loaded[part]) === filesOf(source) && !isOtherRevision;
  };
  const areSame = isSame('source', info.revision) && isSame('adapter', info.adapter?.revision);
  const isHeldAlike = loaded.bits === wanted.bits && JSON.stringify(loaded.trains) === JSON.stringify(wanted.trains);
  const isInTab = loaded.source.kind !== 'endpoint' && wanted.source.kind !== 'endpoint';
  return isInTab && areSame && isHeldAlike && [loaded.backend, info.backend.name].includes(wanted.backend);
}
