// The one way in which a long command runs: it locks its output, goes on with what is unfinished, and saves what it came to.
import { existsSync } from 'node:fs';
import type { Imported } from '../formats/import';
import { CannotLoad, Host, type Loan } from '../jobs/host';
import type { Job } from '../jobs/job';
import { backendLine, loadStatus, type StatusLine } from '../jobs/status';
import { isUnderWay, type Saved, type Stored } from '../jobs/store';
import { Declined, messageOf } from '../text/errors';
import { InputError, Interrupted, INTERRUPTED } from './errors';
import { JournalLedger } from './journal-ledger';
import { lockFile } from './lock';
import type { CommandMachine } from './machine';
import { saveFile, targetOf } from './output';
import type { ProgressLine } from './progress';
import { readOwn } from './read-results';

export interface JobOptions {
  out: string;
  restart?: boolean;
}

/** What a command tells the driver. */
export interface JobCommand<Kind extends Job> {
  /** As it is stored. */
  kind: string;
  /** The journal and the lock are this name with their endings. By default it is `--out`. */
  stem?: string;
  /** The job to go on with, of those that `--out` holds. It is asked only where there is no journal. */
  unfinishedIn?(out: Imported): Saved | undefined;
  /** What must be the same for a job to go on. Without a head, they are the command's own. */
  settingsOf(head?: Kind['head']): object;
  /** Finds the model, which may take a download. `discarded` is the job that `--restart` gives up. */
  prepare(earlier: Saved<Kind['head']> | undefined, discarded?: Saved<Kind['head']>): Promise<Prepared<Kind>>;
  /** Whether a job that failed has nothing to keep a journal for. */
  isWorthless?(job: Kind): boolean;
  statusOf(job: Kind): StatusLine;
  /** The text of `--out` so far, which is written now and then in case the process is killed. */
  draftOf?(job: Kind): string | Iterable<string>;
  save(job: Kind): Promise<void>;
}

export interface Prepared<Kind extends Job> {
  machine: CommandMachine;
  /** Deletes what the discarded job wrote. */
  discard?(): void;
  /** The earlier job as it is to go on here, or a new one. */
  begin(loan: Loan): Promise<Saved> | Saved;
  open(saved: Saved): Promise<Kind> | Kind;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** A draft waits this long after the last, or this many times as long as that took. */
const DRAFTING = { leastMs: 1000, factor: 20 };
/** The host holds a model to its content, whatever its path and wherever it runs. */
const MAY_DIFFER = ['model', 'adapter', 'endpoint', 'backend', 'position'];
const RESTART = '--restart gives it up, and begins again.';

export const journalOf = (stem: string) => `${stem}.journal`;

function assertSameSettings(given: object, earlier: object, out: string): void {
  const now = given as Record<string, unknown>;
  const then = earlier as Record<string, unknown>;
  const differing = Object.keys({ ...now, ...then }).find(
    (setting) => !MAY_DIFFER.includes(setting) && JSON.stringify(now[setting]) !== JSON.stringify(then[setting]),
  );
  if (differing)
    throw new InputError(
      `${out} holds earlier work, which differs in "${differing}". Give its settings, or another --out. ${RESTART}`,
    );
}

export async function drive<Kind extends Job>(
  command: JobCommand<Kind>,
  { out, restart }: JobOptions,
  progress: ProgressLine,
): Promise<Kind> {
  // A pipe has no journal.
  const target = targetOf(command.stem ?? out);
  const unlock = target ? lockFile(target) : undefined;
  try {
    const ledger = target ? new JournalLedger(journalOf(target)) : undefined;
    const found = ledger && (await earlierJob(command, ledger, out, restart));
    const earlier = restart ? undefined : found;
    if (earlier) assertSameSettings(command.settingsOf(), command.settingsOf(earlier.head), out);
    const prepared = await command.prepare(earlier, restart ? found : undefined);
    // The journal goes first, so that it never lists what has been deleted.
    if (restart) await ledger?.remove();
    prepared.discard?.();
    if (earlier && earlier.entry.status !== 'done') progress.note(`Going on with the unfinished work of ${out}.`);
    const driver = new Driver(command, out, ledger, earlier, progress);
    return await driver.run(prepared).finally(() => prepared.machine.close());
  } finally {
    progress.clear();
    unlock?.();
  }
}

async function earlierJob<Kind extends Job>(
  command: JobCommand<Kind>,
  ledger: JournalLedger,
  out: string,
  restart = false,
): Promise<Saved | undefined> {
  const stored = await ledger.reopen().catch((cause: unknown) => {
    if (restart) return undefined;
    throw new InputError(`${ledger.path}: ${messageOf(cause)} ${RESTART}`, { cause });
  });
  if (stored?.entry.kind === command.kind) return stored;
  if (stored && !restart) throw new InputError(`${ledger.path} is the journal of another command. ${RESTART}`);
  if (!command.unfinishedIn || !existsSync(out)) return undefined;
  return command.unfinishedIn(await readOwn(out).catch(() => ({ runs: [] })));
}

const lineOf = ({ headline, detail }: StatusLine) => (detail ? `${headline}: ${detail}` : headline);

/** Runs one job, and reports on it. */
class Driver<Kind extends Job> {
  private job: Kind | undefined;
  private readonly announced = new Set<string>();
  /** Why the journal could not be written, even if it later could. */
  private trouble: string | undefined;
  private drafting: Promise<unknown> | undefined;
  private nextDraftAt: number;
  /** `--out` is never replaced by a file with fewer results than the earlier job had. */
  private readonly earlierResults: number;

  constructor(
    private readonly command: JobCommand<Kind>,
    private readonly out: string,
    private readonly ledger: JournalLedger | undefined,
    private readonly earlier: Saved | undefined,
    private readonly progress: ProgressLine,
  ) {
    this.earlierResults = earlier?.results.length ?? 0;
    // A draft takes the place of no file but that of the job that goes on.
    this.nextDraftAt = ledger && (earlier ?? !existsSync(out)) ? 0 : Infinity;
  }

  /** A job that fails or is interrupted is saved as far as it got, and keeps its journal. One with no result saves nothing. */
  async run(prepared: Prepared<Kind>): Promise<Kind> {
    const failure = await this.execute(prepared);
    const { job, command, ledger, progress } = this;
    if (failure instanceof Declined || (failure instanceof CannotLoad && job?.status !== 'failed'))
      throw new InputError(this.earlier ? `${failure.message} ${RESTART}` : failure.message, { cause: failure });
    if (this.trouble) throw new Error(`${this.trouble} The same command then goes on.`);
    if (!job || (job.results.length === 0 && !job.isWhole))
      throw failure ?? new Interrupted('Stopped before the first result. Nothing was written.');
    if (!failure) progress.note(lineOf(command.statusOf(job)));
    if (job.results.length >= this.earlierResults) await command.save(job);
    if (job.isWhole || command.isWorthless?.(job)) await ledger?.remove();
    else if (job.obstacle) progress.note(RESTART);
    else if (ledger) progress.note('It is unfinished. The same command goes on with it.');
    if (failure) throw failure;
    return job;
  }

  /** Resolves to what went wrong, if anything did. */
  private async execute(prepared: Prepared<Kind>): Promise<Error | undefined> {
    const { ledger } = this;
    const host = new Host(prepared.machine);
    host.subscribe(() => this.follow(host));
    const loan = host.borrow('command', async (lent) => {
      const saved = await prepared.begin(lent);
      const job = await prepared.open(saved);
      this.job = job;
      if (ledger && 'id' in saved.entry) job.keptIn(ledger, saved as Stored);
      else if (ledger) void job.keep(ledger);
      job.subscribe(() => this.follow(host));
      await job.run(lent);
    });
    const interrupt = () => {
      process.exitCode = INTERRUPTED;
      if (this.job && isUnderWay(this.job.status)) this.job.stop();
      else loan.cancel();
    };
    for (const signal of SIGNALS) process.once(signal, interrupt);
    const failure = await loan.ended.then(
      () => undefined,
      (error: unknown) => error as Error,
    );
    host.unload();
    await this.drafting;
    this.nextDraftAt = Infinity;
    return failure;
  }

  private follow({ ready, phase }: Host): void {
    const { job, progress } = this;
    const backend = job?.latestBackend;
    if (backend) this.announce(`${backendLine(backend)}. ${backend.reason}`.trim());
    for (const warning of ready?.info.warnings ?? []) this.announce(`Warning: ${warning}`);
    if (!job) {
      progress.update(phase ? lineOf(loadStatus(phase)) : '');
      return;
    }
    progress.update(lineOf(this.command.statusOf(job)), job.results.length > 0);
    // What it went on to find could not be written either.
    this.trouble ??= job.trouble?.message;
    if (this.trouble) job.stop();
    else if (job.results.length > this.earlierResults && performance.now() >= this.nextDraftAt) this.draft(job);
  }

  private announce(note: string): void {
    if (!this.announced.has(note)) this.progress.note(note);
    this.announced.add(note);
  }

  private draft(job: Kind): void {
    const start = performance.now();
    this.nextDraftAt = Infinity;
    const text = this.command.draftOf?.(job);
    if (!text) return;
    this.drafting = Promise.allSettled([saveFile(this.out, text)]).then(() => {
      const now = performance.now();
      this.nextDraftAt = now + Math.max(DRAFTING.leastMs, DRAFTING.factor * (now - start));
    });
  }
}
