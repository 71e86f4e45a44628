// What the long commands share: a journal, progress, signals, and saving whatever the work came to.
import { existsSync } from 'node:fs';
import { CannotLoad, Host, type Loan, type Machine } from '../runs/host';
import { backendLine, loadStatus, type StatusLine } from '../runs/status';
import { isUnderWay, type Saved, type Stored } from '../runs/store';
import type { Work } from '../runs/work';
import { Declined } from '../text/errors';
import { InputError, Interrupted, INTERRUPTED } from './errors';
import { JournalLedger } from './journal-ledger';
import { lockFile, saveFile, targetOf } from './output';
import type { ProgressLine } from './progress';

export interface Errand<Kind extends Work> {
  /** What is to go on, if anything. */
  earlier?: Saved;
  begin(loan: Loan): Promise<Saved> | Saved;
  open(saved: Saved): Promise<Kind> | Kind;
  statusOf(work: Kind): StatusLine;
  /** Writes the work so far, quickly, in case the process is killed. */
  sketch?: (work: Kind) => Promise<void>;
  save(work: Kind): Promise<void>;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** A sketch waits this long after the last, or this many times as long as that took. */
const SKETCHING = { leastMs: 1000, factor: 20 };

export const journalOf = (out: string) => `${out}.journal`;

/** A sketch takes the place of no file but that of the work that goes on, and only once there is more to say. */
export function sketchTo<Kind extends Work>(
  out: string,
  earlier: Saved | undefined,
  textOf: (work: Kind) => string | Iterable<string>,
): Errand<Kind>['sketch'] {
  if (!earlier && existsSync(out)) return undefined;
  const done = earlier?.results.length ?? 0;
  return async (work) => (work.results.length > done ? saveFile(out, textOf(work)) : undefined);
}

/** Lends `use` the journal beside `out`, with no other command writing either. A pipe has no journal. */
export async function withJournal<T>(out: string, use: (ledger: JournalLedger | undefined) => Promise<T>): Promise<T> {
  const target = targetOf(out);
  const release = target ? lockFile(target) : undefined;
  return use(target ? new JournalLedger(journalOf(target)) : undefined).finally(release);
}

/** Work that fails or is interrupted is saved as far as it got, and keeps its journal. Work with no result saves nothing. */
export async function carryOut<Kind extends Work>(
  errand: Errand<Kind>,
  machine: Machine,
  ledger: JournalLedger | undefined,
  progress: ProgressLine,
): Promise<Kind> {
  if (!errand.earlier && ledger && existsSync(ledger.path))
    progress.note(
      `Warning: ${ledger.path} holds unfinished work, which the first result will replace. --resume goes on with it.`,
    );
  const host = new Host(machine);
  const state: { work?: Kind; sketching?: Promise<unknown>; sketchAt: number } = { sketchAt: 0 };
  const announced = new Set<string>();
  const lineOf = ({ headline, detail }: StatusLine) => (detail ? `${headline}: ${detail}` : headline);

  const follow = () => {
    const { work } = state;
    const backend = work?.latestBackend;
    const warnings = (host.ready?.info.warnings ?? []).map((warning) => `Warning: ${warning}`);
    for (const note of [...(backend ? [`${backendLine(backend)}. ${backend.reason}`.trim()] : []), ...warnings]) {
      if (!announced.has(note)) progress.note(note);
      announced.add(note);
    }
    if (!work) {
      progress.update(host.phase ? lineOf(loadStatus(host.phase)) : '');
      return;
    }
    progress.update(lineOf(errand.statusOf(work)), work.results.length > 0);
    if (work.trouble) {
      progress.note(`Warning: ${work.trouble.message}. The work goes on, but cannot be resumed past here.`);
      work.goOnUnkept();
    }
    const start = performance.now();
    if (!ledger || work.results.length === 0 || start < state.sketchAt) return;
    state.sketchAt = Infinity;
    state.sketching = Promise.allSettled([errand.sketch?.(work)]).then(() => {
      const now = performance.now();
      state.sketchAt = now + Math.max(SKETCHING.leastMs, SKETCHING.factor * (now - start));
    });
  };
  host.subscribe(follow);

  const loan = host.borrow('command', async (own) => {
    const saved = errand.earlier ?? (await errand.begin(own));
    const work = (state.work = await errand.open(saved));
    if (ledger && 'id' in saved.entry) work.keptIn(ledger, saved as Stored);
    else if (ledger) void work.keep(ledger);
    work.subscribe(follow);
    await work.goOn(own);
  });
  const interrupt = () => {
    process.exitCode = INTERRUPTED;
    if (state.work && isUnderWay(state.work.status)) state.work.stop();
    else loan.cancel();
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  const [outcome] = await Promise.allSettled([loan.ended]);
  host.unload();
  await state.sketching;
  state.sketchAt = Infinity;

  const { work } = state;
  const failure = outcome.status === 'rejected' ? (outcome.reason as Error) : undefined;
  if (failure instanceof Declined || (failure instanceof CannotLoad && work?.status !== 'failed'))
    throw new InputError(failure.message, { cause: failure });
  if (!work || (work.results.length === 0 && !work.isWhole))
    throw failure ?? new Interrupted('Stopped before the first result. Nothing was written.');
  if (!failure) progress.note(lineOf(errand.statusOf(work)));
  await errand.save(work);
  if (work.isWhole) await ledger?.remove();
  else if (ledger) progress.note('It is unfinished. The same command with --resume goes on with it.');
  if (failure) throw failure;
  return work;
}

export function differingSetting(given: object, earlier: object, mayDiffer: string[]): string | undefined {
  const [now, then] = [given, earlier] as Record<string, unknown>[];
  return Object.keys({ ...now, ...then }).find(
    (own) => !mayDiffer.includes(own) && JSON.stringify(now[own]) !== JSON.stringify(then[own]),
  );
}

/** Throws unless the work that is to go on has the settings that the command gives. */
export function assertSameSettings(given: object, earlier: object, out: string): void {
  // The model is held to its content, whatever its path.
  const key = differingSetting(given, earlier, ['model', 'adapter', 'endpoint', 'backend', 'position']);
  if (key)
    throw new InputError(
      `The unfinished work of ${out} differs in "${key}". Give its settings, or leave out --resume to start anew.`,
    );
}

/** The journal's work, for `--resume`. */
export async function unfinishedIn<Head>(
  ledger: JournalLedger | undefined,
  kind: string,
): Promise<Saved<Head> | undefined> {
  const stored = await ledger?.reopen();
  if (stored && stored.entry.kind !== kind)
    throw new InputError(`${ledger?.path ?? ''} is the journal of another command.`);
  return stored as Saved<Head> | undefined;
}
