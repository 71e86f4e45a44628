import { messageOf } from '../text/errors';
import { takeLock } from '../workers/locks';
import { database, RUN_STORES, runLock, type RunEntry } from '../formats/storage/database';

/** Why results are not being stored. Where storage is `blocked` it never worked, and so nothing can mend it. */
export interface Trouble {
  kind: 'full' | 'blocked' | 'other';
  message: string;
}

export type NewEntry = Pick<RunEntry, 'kind' | 'title' | 'detail' | 'origin' | 'total'>;
type Changes = Partial<Pick<RunEntry, 'status' | 'total' | 'seconds'>>;

/** The most results in one record, since a record is copied whole. */
const BATCH_ITEMS = 200;

export class ChangedElsewhere extends Error {}

function sizeOf(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 8;
  // The database keeps a value that is held twice only once.
  return [...new Set<unknown>(Object.values(value))].reduce<number>((total, part) => total + 8 + sizeOf(part), 0);
}

/**
 * Appends one run's results to the database. Each write is one transaction, which holds whole results with their
 * activations, and fails unless the stored run is as this tab left it. What fails is kept for the next write.
 */
export class Journal {
  trouble: Trouble | undefined;
  private readonly pending: { result: unknown; activations: unknown }[] = [];
  private changes: Changes | undefined;
  private writing = Promise.resolve();
  private release: (() => void) | undefined;

  constructor(
    private entry: RunEntry,
    private readonly onTrouble: () => void = () => undefined,
    /** Until it is written. */
    private head?: unknown,
    private isStored = true,
  ) {}

  static begin(entry: NewEntry, head: unknown, onTrouble?: () => void): Journal {
    const createdAt = Date.now();
    const id = `${createdAt.toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
    const start = { id, status: 'running', done: 0, seconds: 0, bytes: sizeOf(head), createdAt } as const;
    return new Journal({ ...entry, ...start }, onTrouble, head, false);
  }

  get id(): string {
    return this.entry.id;
  }

  /** Makes this tab the run's one writer. Throws if another is, or has been since this tab read the run. */
  async claim(): Promise<void> {
    this.release ??= await takeLock(runLock(this.id));
    if (!this.release) throw new Error('This run is under way in another tab. Stop it there, or close that tab.');
    await this.writing;
    if (!this.isStored || (await (await database()).get('entries', this.id))?.done === this.entry.done) return;
    await this.yield();
    throw new ChangedElsewhere('Another tab has changed or deleted this run.');
  }

  /** Lets other tabs have the run, once all is written. */
  async yield(): Promise<void> {
    await this.flush();
    this.release?.();
    this.release = undefined;
  }

  /** `activations` has a place for each result. It is empty where the result has none. */
  append(results: readonly unknown[], activations: readonly unknown[], changes: Changes, head?: unknown): void {
    results.forEach((result, index) => this.pending.push({ result, activations: activations[index] }));
    this.changes = { ...this.changes, ...changes };
    this.head = head ?? this.head;
    if (!this.trouble) void this.flush();
  }

  /** Never rejects: a failure is left in `trouble`. */
  flush(): Promise<void> {
    return (this.writing = this.writing.then(async () => {
      if (!this.changes) return;
      const [count, changes, head] = [this.pending.length, this.changes, this.head];
      this.changes = this.head = undefined;
      try {
        await this.write(this.pending.slice(0, count), changes, head);
        this.pending.splice(0, count);
        this.trouble = undefined;
      } catch (error) {
        [this.changes, this.head] = [{ ...changes, ...(this.changes as Changes | undefined) }, this.head ?? head];
        this.trouble = this.troubleOf(error);
        this.onTrouble();
      }
    }));
  }

  private troubleOf(error: unknown): Trouble {
    const message = messageOf(error);
    // Chromium reports a full disk in two ways, by how large the record is.
    if (/quota|no.?space|disk.?full|write blobs/i.test(`${(error as Error | null)?.name ?? ''} ${message}`)) {
      return { kind: 'full', message: 'This browser’s storage is full' };
    }
    return { kind: this.isStored ? 'other' : 'blocked', message: `This browser could not store the run (${message})` };
  }

  private async write(rows: typeof this.pending, changes: Changes, head: unknown): Promise<void> {
    const { id, done, bytes } = this.entry;
    const entry = { ...this.entry, ...changes, done: done + rows.length, bytes: bytes + sizeOf(rows) };
    const transaction = (await database()).transaction(RUN_STORES, 'readwrite');
    const writeAll = async () => {
      // Plain HTTP has no locks, so this check stands alone there.
      const stored = await transaction.objectStore('entries').get(id);
      if (this.isStored && stored?.done !== done) throw new Error('another tab has changed or deleted it');
      const writes: Promise<unknown>[] = [transaction.objectStore('entries').put(entry)];
      if (head) writes.push(transaction.objectStore('heads').put(head, id));
      for (let start = 0; start < rows.length; start += BATCH_ITEMS) {
        const batch = rows.slice(start, start + BATCH_ITEMS);
        const key: [string, number] = [id, done + start];
        const kept = batch.flatMap(({ activations }) => activations ?? []);
        writes.push(
          transaction.objectStore('results').add(
            batch.map(({ result }) => result),
            key,
          ),
        );
        if (kept.length > 0) writes.push(transaction.objectStore('activations').add(kept, key));
      }
      await Promise.all(writes);
    };
    await Promise.all([writeAll(), transaction.done]).catch((error: unknown) => {
      throw transaction.error ?? error;
    });
    [this.entry, this.isStored] = [entry, true];
  }
}
