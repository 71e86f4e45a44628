import { appendFile, rm, truncate } from 'node:fs/promises';
import { createReadStream, existsSync } from 'node:fs';
import { arrayBuffer } from 'node:stream/consumers';
import { JOURNAL_OPENING, journalLine, readJournal } from '../formats/journal-file';
import type { Ledger, RunEntry, Stored } from '../jobs/store';
import { integers, sum } from '../stats/series';
import { saveFile, writeFailure } from './output';

/** Heads that later ones have replaced are dropped once they take this much, and half as much as the rest. */
const SLACK_BYTES = 2e7;
const RESULTS_A_LINE = 100;

/** One command's job, in a journal file. A file that is there stays as it is until the new job has a result. */
export class JournalLedger implements Ledger {
  private last: RunEntry | undefined;
  /** Undefined once the file is this job's. */
  private unwritten: string[] | undefined = [JOURNAL_OPENING];
  /** `head` is the size of the last head, and `stale` that of those before it. */
  private bytes = { all: 0, head: 0, stale: 0 };

  constructor(readonly path: string) {}

  /** The command holds the lock for as long as it runs. */
  lock(): Promise<() => void> {
    return Promise.resolve(() => undefined);
  }

  entry(): Promise<RunEntry | undefined> {
    return Promise.resolve(this.last);
  }

  async read(): Promise<ReturnType<typeof readJournal>> {
    // readFile stops at 2 GB.
    return readJournal(new Uint8Array(await arrayBuffer(createReadStream(this.path))));
  }

  /** The job in the file, if there is one. Later batches are added to it. */
  async reopen(): Promise<Stored | undefined> {
    if (!existsSync(this.path)) return undefined;
    const stored = await this.read();
    await truncate(this.path, stored.length);
    await appendFile(this.path, '\n');
    this.last = stored.entry;
    this.unwritten = undefined;
    this.bytes = {
      all: stored.length + 1,
      head: 0,
      stale: stored.headBytes,
    };
    return stored;
  }

  async append(batch: Stored): Promise<void> {
    const { entry, head, results } = batch;
    if (!head && results.length === 0 && entry.status === this.last?.status) return;
    const lines = linesOf(batch);
    if (!this.unwritten) await this.add(lines);
    else if (entry.done === 0) this.unwritten = [...(head ? [JOURNAL_OPENING] : this.unwritten), ...lines];
    else await this.replace([...this.unwritten, ...lines]);
    this.last = entry;
    if (!head || this.unwritten) return;
    this.bytes.stale += this.bytes.head;
    this.bytes.head = journalLine({ entry, head, results: [], activations: [] }).length;
    // Where there is no room for the shorter copy, the journal stays as it is.
    if (this.bytes.stale > Math.max(SLACK_BYTES, this.bytes.all / 3)) await this.compact().catch(() => undefined);
  }

  async remove(): Promise<void> {
    await rm(this.path, { force: true });
    this.last = undefined;
    this.unwritten = [JOURNAL_OPENING];
    this.bytes = { all: 0, head: 0, stale: 0 };
  }

  private async add(lines: string[]): Promise<void> {
    const text = lines.join('');
    try {
      await appendFile(this.path, text);
    } catch (cause) {
      // Half a line would damage those after it.
      await truncate(this.path, this.bytes.all).catch(() => undefined);
      throw writeFailure(this.path, cause);
    }
    this.bytes.all += Buffer.byteLength(text);
  }

  private async replace(lines: string[]): Promise<void> {
    await saveFile(this.path, lines);
    this.unwritten = undefined;
    this.bytes = { ...this.bytes, all: sum(lines.map((line) => Buffer.byteLength(line))), stale: 0 };
  }

  private async compact(): Promise<void> {
    await this.replace([JOURNAL_OPENING, ...linesOf(await this.read())]);
  }
}

/** A line is read as one string, so a whole run is split. */
function linesOf({ entry, head, results, activations }: Stored): string[] {
  // A checkpoint of an earlier release holds its weights.
  const size = entry.kind === 'training' ? 1 : RESULTS_A_LINE;
  return integers(0, Math.max(0, Math.ceil(results.length / size) - 1)).map((line) => {
    const start = line * size;
    const end = Math.min(results.length, (line + 1) * size);
    return journalLine({
      entry: { ...entry, done: entry.done - results.length + end },
      head: line === 0 ? head : undefined,
      results: results.slice(start, end),
      activations: activations.slice(start, end),
    });
  });
}
