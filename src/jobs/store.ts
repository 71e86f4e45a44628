// What work needs of the place where it is kept: the browser's database, or a command's journal file.
import type { Origin } from '../experiments/models/record';

/** "Unfinished" is stored work that nothing is working on. */
export type Status = 'running' | 'paused' | 'done' | 'stopped' | 'failed' | 'unfinished';

export function isUnderWay(status: Status | undefined): boolean {
  return status === 'running' || status === 'paused';
}

/** What a list needs to know of some work. docs/formats.md describes how it is stored. */
export interface RunEntry {
  id: string;
  kind: string;
  title: string;
  detail: string;
  /** How it came here, if nobody pressed Run for it. */
  origin?: 'first-picture' | 'lesson' | 'file' | Origin;
  status: Status;
  done: number;
  total: number;
  seconds: number;
  bytes: number;
  createdAt: number;
}

/** All that work is made of. The head is what it is, and is replaced whole. The lists only grow. */
export interface Saved<Head = unknown, Result = unknown, Activations = unknown> {
  entry: Pick<RunEntry, 'kind' | 'seconds' | 'status' | 'origin'>;
  head: Head;
  results: Result[];
  activations: Activations[];
}

export interface Stored extends Saved {
  entry: RunEntry;
}

export class StoreFull extends Error {}

/** Where one piece of work is written. */
export interface Ledger {
  /** Returns the lock's release, or undefined if another writer holds it. */
  lock(id: string): Promise<(() => void) | undefined>;
  entry(id: string): Promise<RunEntry | undefined>;
  read(id: string, withActivations?: boolean): Promise<Stored>;
  /** Whole or not at all, and only if it holds `done` results. A batch with no head leaves the last one. */
  append(batch: Stored, done: number | undefined): Promise<void>;
}

export interface Store extends Ledger {
  /** Newest first. `isTaken` says that it is being written. */
  list(): Promise<(RunEntry & { isTaken: boolean })[]>;
  delete(id: string): Promise<void>;
}
