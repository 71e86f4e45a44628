import type { Loan } from './host';
import { Journal, type Trouble } from './journal';
import type { ModelRecord } from '../experiments/models/record';
import { Observable } from './observable';
import { Pace, type Progress } from './pace';
import { isUnderWay, type Ledger, type RunEntry, type Saved, type Status, type Stored } from './store';

/**
 * Anything long that is kept as it goes: it pauses, stops, and goes on from what is stored. Pause and stop take effect
 * at once, and the results of a step under way wait for resume, or are dropped.
 */
export abstract class Job<Head = unknown, Result = unknown, Activations = unknown> extends Observable {
  head: Head;
  readonly results: Result[];
  /** Why its results are in memory alone, if storage has failed. */
  unkept: string | undefined;
  /** What holds it up, while it is running. */
  protected delay: string | undefined;
  protected readonly pace: Pace;
  protected journal: Journal | undefined;
  /** What it has come to here. Undefined until it is worked on. */
  private activity: Status | undefined;
  private hasStarted = false;
  private readonly wakers: (() => void)[] = [];
  /** The jobs that it is waiting for. They pause and stop with it. */
  private readonly children = new Set<Job>();

  constructor(protected readonly saved: Saved<Head, Result, Activations>) {
    super();
    ({ head: this.head, results: this.results } = saved);
    this.pace = new Pace(saved.entry.seconds);
  }

  /** Where it last ran, which may not be where it began. */
  abstract readonly latestBackend: ModelRecord['backend'] | undefined;
  /** How many results it has when it is whole. */
  abstract get total(): number;
  abstract describe(): Pick<RunEntry, 'title' | 'detail'>;
  /** Does what is left. It calls `started` once it has what it needs, and `mayContinue` between its steps. */
  protected abstract execute(loan: Loan): Promise<void>;

  get id(): string | undefined {
    return this.journal?.id;
  }

  get origin(): RunEntry['origin'] {
    return this.saved.entry.origin;
  }

  get isWhole(): boolean {
    return this.results.length === this.total;
  }

  /** Why it cannot go on, if it cannot. */
  get obstacle(): string | undefined {
    return undefined;
  }

  get progress(): Progress {
    const progress = this.pace.progress(this.results.length, this.total);
    return this.delay && this.status === 'running' ? { ...progress, delay: this.delay } : progress;
  }

  get status(): Status {
    return this.activity ?? (this.isWhole ? 'done' : this.saved.entry.status === 'stopped' ? 'stopped' : 'unfinished');
  }

  get trouble(): Trouble | undefined {
    return this.journal?.trouble;
  }

  /** Stores it as new work, with all that it came with. Resolves once that is written, or has failed. */
  keep(ledger: Ledger): Promise<void> {
    const { head, results, saved, total } = this;
    const createdAt = Date.now();
    const id = `${createdAt.toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
    const entry = { ...saved.entry, ...this.describe(), id, total, done: 0, bytes: 0, createdAt };
    this.journal = new Journal(ledger, entry, false, this.onTrouble);
    this.journal.append({}, { head, results, activations: saved.activations });
    return this.journal.flush();
  }

  /** For work that was read from that ledger. */
  keptIn(ledger: Ledger, stored: Stored): this {
    this.journal = Journal.of(ledger, stored, this.onTrouble);
    return this;
  }

  /** Resolves when it has ended or been stopped. `prepare` runs once this is the one writer. */
  run(loan: Loan, prepare?: () => void): Promise<void> {
    return this.running(() => this.execute(loan), loan, prepare);
  }

  /** Stores it as paused, so that it is not taken up again unasked. */
  async setAside(): Promise<void> {
    await this.journal?.claim();
    this.record();
    await this.journal?.release();
  }

  /** The user has asked for more of it, so it is no first picture to be replaced. */
  adopt(): void {
    if (this.origin !== 'first-picture') return;
    this.saved.entry = { ...this.saved.entry, origin: undefined };
    this.journal?.append({ origin: undefined });
  }

  pause(): void {
    this.moveTo('paused');
    for (const child of this.children) child.pause();
  }

  /** A pause for want of room ends only once what is waiting has been stored. */
  async resume(): Promise<void> {
    if (this.trouble) await this.journal?.flush();
    if (!this.trouble) {
      this.moveTo('running');
      await Promise.all([...this.children].map((child) => child.resume()));
    }
    this.changed();
  }

  stop(): void {
    this.moveTo('stopped');
    for (const child of this.children) child.stop();
  }

  /** What is stored stays, as unfinished work. */
  goOnUnkept(): void {
    const { journal } = this;
    this.unkept = journal?.trouble?.message;
    this.journal = undefined;
    void journal?.release();
    void this.resume();
  }

  /** Frees what it holds. It stays in storage. */
  close(): void {
    this.stop();
  }

  /** Holds the lock and keeps the status, around whatever does the work. */
  protected async running(execute: () => Promise<void>, loan?: Loan, prepare?: () => void): Promise<void> {
    if (this.obstacle) throw new Error(this.obstacle);
    if (this.journal) await this.journal.claim();
    try {
      if (loan?.isCancelled) return;
      prepare?.();
      this.activity = 'running';
      this.hasStarted = false;
      this.record();
      await execute();
      this.moveTo('done');
    } catch (error) {
      if (this.activity === 'stopped') return;
      // A model that would not load has done the job no harm.
      this.moveTo(this.hasStarted ? 'failed' : 'unfinished');
      throw error;
    } finally {
      await this.journal?.release();
    }
  }

  /** Runs another job as a part of this one, unless this one is stopped. */
  protected async runChild(child: Job, run: () => Promise<void>): Promise<void> {
    if (!(await this.mayContinue())) return;
    this.children.add(child);
    // A stored child starts only once it has its lock, by when this one may have been halted.
    const unsubscribe = child.subscribe(() => {
      if (child.status === 'running' && this.status === 'paused') child.pause();
      if (isUnderWay(child.status) && this.status === 'stopped') child.stop();
    });
    try {
      await run();
    } finally {
      unsubscribe();
      this.children.delete(child);
    }
  }

  /** Until then it is stored as paused, so that a model that crashes the tab as it loads is not loaded again unasked. */
  protected async started(): Promise<void> {
    this.hasStarted = true;
    this.record();
    // Trouble that came earlier must pause this try too.
    await this.journal?.flush();
  }

  /** Waits out a pause, and tells whether to go on. */
  protected async mayContinue(): Promise<boolean> {
    while (this.activity === 'paused') await new Promise<void>((resolve) => this.wakers.push(resolve));
    return this.activity === 'running';
  }

  /** Takes new results, and changes to the head, and stores them with its state. */
  protected record(results: Result[] = [], activations: Activations[] = [], changes?: Partial<Head>): void {
    this.results.push(...results);
    if (changes) this.head = { ...this.head, ...changes };
    const status = this.status === 'running' && !this.hasStarted ? 'paused' : this.status;
    const { total, seconds } = this.progress;
    this.journal?.append({ status, total, seconds }, { results, activations, head: changes && this.head });
    this.changed();
  }

  private readonly onTrouble = (): void => {
    if (this.trouble?.kind === 'blocked') this.goOnUnkept();
    else if (this.trouble) this.pause();
    this.changed();
  };

  private moveTo(status: Status): void {
    if (!isUnderWay(this.activity) || this.activity === status) return;
    this.activity = status;
    for (const wake of this.wakers.splice(0)) wake();
    this.record();
  }
}

/** What work of any kind begins as. */
export function fresh<Head>(kind: string, head: Head, origin?: RunEntry['origin']): Saved<Head, never, never> {
  return { entry: { kind, origin, status: 'paused', seconds: 0 }, head, results: [], activations: [] };
}
