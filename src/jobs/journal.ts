import { messageOf } from '../text/errors';
import { StoreFull, type Ledger, type RunEntry, type Stored } from './store';

/** Why results are not being stored. Where storage is `blocked` it never worked, and so nothing can mend it. */
export interface Trouble {
  kind: 'full' | 'blocked' | 'other';
  message: string;
}

export class ChangedElsewhere extends Error {}

function sizeOf(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 8;
  // A value that is held twice is stored only once.
  return [...new Set<unknown>(Object.values(value))].reduce<number>((total, part) => total + 8 + sizeOf(part), 0);
}

/** Appends one work's results to a ledger, as they come. What fails is kept for the next write. */
export class Journal {
  trouble: Trouble | undefined;
  private pending: Omit<Stored, 'entry'> & { changes?: Partial<RunEntry> } = {
    head: undefined,
    results: [],
    activations: [],
  };
  private writing = Promise.resolve();
  private unlock: (() => void) | undefined;

  constructor(
    private readonly ledger: Ledger,
    private entry: RunEntry,
    private isStored: boolean,
    private readonly onTrouble: () => void,
    /** The part of the entry's bytes that a new head replaces. */
    private headBytes = 0,
  ) {}

  static of(ledger: Ledger, { entry, head }: Stored, onTrouble: () => void): Journal {
    return new Journal(ledger, entry, true, onTrouble, sizeOf(head));
  }

  get id(): string {
    return this.entry.id;
  }

  /** Makes this the work's one writer. Throws if there is another, or has been since the work was read. */
  async claim(): Promise<void> {
    this.unlock ??= await this.ledger.lock(this.id);
    if (!this.unlock) throw new Error('This run is under way in another tab. Stop it there, or close that tab.');
    await this.writing;
    if (!this.isStored || (await this.ledger.entry(this.id))?.done === this.entry.done) return;
    await this.release();
    throw new ChangedElsewhere('Another tab has changed or deleted this run.');
  }

  /** Lets others have the work, once all is written. */
  async release(): Promise<void> {
    await this.flush();
    this.unlock?.();
    this.unlock = undefined;
  }

  append(changes: Partial<RunEntry>, { head, results = [], activations = [] }: Partial<Stored> = {}): void {
    const { pending } = this;
    this.pending = {
      changes: { ...pending.changes, ...changes },
      head: head ?? pending.head,
      results: pending.results.concat(results),
      activations: pending.activations.concat(activations),
    };
    if (!this.trouble) void this.flush();
  }

  /** All that it has been given, unless some could not be stored. */
  async read(): Promise<Stored | undefined> {
    await this.flush();
    return this.trouble ? undefined : this.ledger.read(this.id);
  }

  /** Never rejects: a failure is left in `trouble`. */
  flush(): Promise<void> {
    return (this.writing = this.writing.then(async () => {
      const { changes, ...batch } = this.pending;
      if (!changes) return;
      this.pending = { head: undefined, results: [], activations: [] };
      const { done, bytes } = this.entry;
      const headBytes = batch.head ? sizeOf(batch.head) : this.headBytes;
      const added = sizeOf(batch.results) + sizeOf(batch.activations) + headBytes - this.headBytes;
      const entry = { ...this.entry, ...changes, done: done + batch.results.length, bytes: bytes + added };
      try {
        await this.ledger.append({ ...batch, entry }, this.isStored ? done : undefined);
        this.entry = entry;
        this.headBytes = headBytes;
        this.isStored = true;
        this.trouble = undefined;
      } catch (error) {
        const later = this.pending;
        const kind = error instanceof StoreFull ? 'full' : this.isStored ? 'other' : 'blocked';
        this.trouble = { kind, message: messageOf(error) };
        this.pending = { ...batch, changes };
        this.append(later.changes ?? {}, later);
        this.onTrouble();
      }
    }));
  }
}
