// Small jobs gain little from threads, so several run side by side, each on a model of its own.
import { integers } from '../stats/series';
import { Host, type Loan, type Machine } from './host';

export interface Pool {
  /** The most jobs at a time. */
  size: number;
  /** All jobs' threads together. */
  threads: number;
  /** Each engine must have a thread of its own. */
  openEngine: Machine['openEngine'];
}

/** `threads` is undefined for a job that has the machine to itself. */
export type Turn = (loan: Loan, threads?: number) => Promise<void>;

/** Starts them in their order. After a failure no more start, and those under way finish. */
export async function runPooled(turns: readonly Turn[], { size, threads, openEngine }: Pool): Promise<void> {
  const waiting = [...turns];
  const lanes = Math.min(size, turns.length);
  const find = () => Promise.reject(new Error('A pooled job brings its own model.'));

  async function lane(loan: Loan) {
    for (let turn = waiting.shift(); turn; turn = waiting.shift()) {
      await turn(loan, Math.max(1, Math.floor(threads / lanes))).catch((error: unknown) => {
        waiting.length = 0;
        throw error;
      });
    }
  }

  const hosts = integers(1, lanes).map(() => new Host({ openEngine, find }));
  const outcomes = await Promise.allSettled(
    hosts.map((host) => host.borrow('pool', lane).ended.finally(() => host.unload())),
  );
  const failure = outcomes.find((outcome) => outcome.status === 'rejected');
  if (failure) throw failure.reason;
}
