// The one loop that asks a model questions. A kind of run says what to ask, and what to make of each answer.
import type { Engine } from '../inference/engine';
import type { Inspection, Trace } from '../inference/inspector';
import type { Completion, DecodeRequest } from '../inference/request';
import type { Probes } from '../probes/probes';
import type { KeptCapture } from '../probes/store';
import { SCORER_VERSION } from '../tasks/scoring/stated';
import { isInterruption } from '../workers/interruption';
import type { Link } from '../workers/link';
import type { Loan, ModelChoice, ReadyModel } from './host';
import { LiveFits, type Fit } from './live-fits';
import { engineOf } from '../experiments/models/engines';
import { alsoOn, type ModelRecord } from '../experiments/models/record';
import { assertSameVerdicts } from './scorer-version';
import type { Saved } from './store';
import { Job } from './job';

export interface RunHead {
  model: ModelRecord;
  /** The version that gave its verdicts. Without it, 1. */
  scorer?: number;
}

/** The further passes that an answer needs, and what it all comes to. */
export interface FollowUp<Result, Activations> {
  inspections: Inspection[];
  conclude(traces: Trace[]): { result: Result; activations?: Activations };
}

/** One item to ask. */
export interface Trial<Result, Activations> {
  request: DecodeRequest;
  follow(completion: Completion): FollowUp<Result, Activations>;
  /** Without it, a prompt that is too long fails the run. */
  leaveOut?(problem: string): void;
}

export type OpenProbes = () => Link<Probes>;

/** More than a batch, so that the engine always has a next item whose prefix it can keep. */
const ITEMS_AHEAD = 80;

export abstract class Run<
  Head extends RunHead = RunHead,
  Result extends { correct: boolean } = { correct: boolean },
  Activations = unknown,
> extends Job<Head, Result, Activations> {
  readonly fits = new LiveFits(this.changed);
  /** Without them no probe can be fitted, and those of later items alone would mislead. */
  readonly hasActivations: boolean;
  activationBytes = 0;
  latestBackend: ModelRecord['backend'] | undefined;
  private loan: Loan | undefined;
  private probes: Promise<Link<Probes>> | undefined;
  private link: Link<Probes> | undefined;

  constructor(
    saved: Saved<Head, Result, Activations>,
    protected readonly openProbes: OpenProbes,
  ) {
    super(saved);
    const { entry, results, activations } = saved;
    const isNative = engineOf(saved.head.model.backend) === 'lengthwise';
    this.hasActivations = activations.length > 0 || (isNative && results.length === 0 && entry.status !== 'done');
    if (activations.length > 0) this.fits.outdate();
    this.fits.settle();
  }

  abstract get choice(): ModelChoice;
  /** Whether the engine keeps the stream at each prompt's and answer's end. */
  protected abstract readonly captures: boolean;
  /** Has the engine to itself, before the first round. */
  protected prepare?(ready: ReadyModel): Promise<void>;
  /** The items that are left. A round starts once the one before it has been answered. */
  protected abstract rounds(): Iterable<
    AsyncIterator<Trial<Result, Activations>, void> | Iterator<Trial<Result, Activations>, void>
  >;
  /** Stored activations as the probes hold them. `place` counts those before. */
  protected abstract captureOf(activations: Activations, place: number): [index: number, capture: KeptCapture];
  protected abstract isCorrectToday(result: Result): boolean;

  get model(): Head['model'] {
    return this.head.model;
  }

  override stop(): void {
    super.stop();
    this.loan?.cancel();
  }

  override close(): void {
    super.close();
    this.fits.close();
    this.link?.close();
  }

  /** The fit on all items so far. */
  async fitted<T>(fit: Fit<T>): Promise<T> {
    const value = await this.fits.complete(fit);
    if (value === undefined) throw new Error(this.fits.error ?? 'The run was replaced before its probes were fitted.');
    return value;
  }

  /** If their worker dies, a new one gets the stored activations, and the call is made again. */
  readonly probe = async <T>(use: (probes: Link<Probes>) => Promise<T>): Promise<T> => {
    const probes = (this.probes ??= this.probesWith(this.saved.activations.splice(0)));
    return probes.then(use).catch((error: unknown) => {
      if (!isInterruption(error)) throw error;
      if (probes === this.probes) this.probes = this.revived(error);
      return (this.probes ?? probes).then(use);
    });
  };

  /** On a model that is already loaded, such as one in training. If the engine is lost, so is the run. */
  runOn(ready: ReadyModel): Promise<void> {
    return this.running(() => this.answer(ready));
  }

  protected async execute(loan: Loan): Promise<void> {
    assertSameVerdicts(this.head, this.results, (result) => this.isCorrectToday(result));
    this.loan = loan;
    // The probes' worker starts while the model loads.
    this.add([], 0);
    const progress = { earlier: this.model, done: () => this.results.length };
    await loan.use(this.choice, progress, (ready) => this.answer(ready)).finally(() => (this.loan = undefined));
  }

  private async answer(ready: ReadyModel): Promise<void> {
    const { engine, info } = ready;
    this.fits.unsettle();
    try {
      await this.prepare?.(ready);
      this.latestBackend = info.backend;
      this.record([], [], { scorer: SCORER_VERSION, model: alsoOn(this.model, info.backend) } as Partial<Head>);
      await this.started();
      await engine.reset({ captures: this.captures });
      for (const round of this.rounds()) if (await this.mayContinue()) await this.ask(engine, round);
    } finally {
      this.delay = undefined;
      this.fits.settle();
    }
  }

  private async ask(
    engine: Link<Engine>,
    trials: AsyncIterator<Trial<Result, Activations>, void> | Iterator<Trial<Result, Activations>, void>,
  ): Promise<void> {
    const unanswered = new Map<string, Trial<Result, Activations>>();
    const traces = new Map<string, Trace>();
    let following: FollowUp<Result, Activations>[] = [];
    let inspections: Inspection[] = [];
    for (;;) {
      const requests: DecodeRequest[] = [];
      while (unanswered.size + following.length < ITEMS_AHEAD && this.status !== 'stopped') {
        const { value: trial } = await trials.next();
        if (!trial) break;
        unanswered.set(trial.request.id, trial);
        requests.push(trial.request);
      }
      if (unanswered.size + following.length === 0 || !(await this.mayContinue())) return;
      const stepped = await this.pace.timed(engine.step(requests, inspections));
      this.delay = stepped.delay;
      if (!(await this.mayContinue())) return;

      for (const { id, problem } of stepped.tooLong) {
        const trial = take(unanswered, id);
        if (!trial.leaveOut) throw new Error(problem);
        trial.leaveOut(problem);
      }
      for (const trace of stepped.traces) traces.set(trace.id, trace);
      const answered = stepped.completions.map((completion) => take(unanswered, completion.id).follow(completion));
      inspections = answered.flatMap((followUp) => followUp.inspections);
      const isTraced = (followUp: FollowUp<Result, Activations>) =>
        followUp.inspections.every(({ id }) => traces.has(id));
      const pending = [...following, ...answered];
      const ended = pending.filter(isTraced);
      following = pending.filter((followUp) => !isTraced(followUp));
      this.conclude(ended.map((followUp) => followUp.conclude(followUp.inspections.map(({ id }) => take(traces, id)))));
    }
  }

  private conclude(outcomes: { result: Result; activations?: Activations }[]): void {
    const kept = this.hasActivations ? outcomes.flatMap(({ activations }) => activations ?? []) : [];
    this.add(kept, this.results.length);
    this.pace.reached(this.results.length + outcomes.length);
    this.record(
      outcomes.map(({ result }) => result),
      kept,
    );
    if (kept.length > 0) this.fits.outdate();
  }

  private add(activations: Activations[], before: number): void {
    if (!this.hasActivations || (this.probes && activations.length === 0)) return;
    this.probe((probes) => this.send(probes, activations, before)).catch((error: unknown) => this.fits.fail(error));
  }

  private async send(probes: Link<Probes>, activations: Activations[], before: number): Promise<void> {
    const { layers = 0, width = 0 } = this.model;
    const captures = activations.map((kept, place) => this.captureOf(kept, before + place));
    this.activationBytes = await probes.add({ layers, width }, captures);
  }

  private async probesWith(activations: Activations[]): Promise<Link<Probes>> {
    this.link?.close();
    const link = (this.link = this.openProbes());
    await this.send(link, activations, 0);
    return link;
  }

  private async revived(failure: unknown): Promise<Link<Probes>> {
    const stored = await this.journal?.read();
    if (!stored) throw failure;
    return this.probesWith(stored.activations as Activations[]);
  }
}

function take<T>(byId: Map<string, T>, id: string): T {
  const value = byId.get(id);
  if (!value) throw new Error(`The engine answered ${id}, which it was not asked.`);
  byId.delete(id);
  return value;
}
