import { appendFile, readFile, rm, truncate } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { JOURNAL_OPENING, journalLine, readJournal } from '../formats/journal-file';
import type { Ledger, RunEntry, Stored } from '../runs/store';
import { integers, sum } from '../stats/series';
import { messageOf } from '../text/errors';
import { blameInput } from './errors';
import { saveFile } from './output';

/** Lines that later ones have replaced are dropped once they take this much, and more than the rest. */
const SLACK_BYTES = 2e7;
const RESULTS_A_LINE = 100;

/** One command's work, in a journal file. A file that is there stays as it is until the new work has a result. */
export class JournalLedger implements Ledger {
  private last: RunEntry | undefined;
  /** Undefined once the file is this work's. */
  private unwritten: string[] | undefined = [JOURNAL_OPENING];
  private bytes = { all: 0, heads: 0 };

  constructor(readonly path: string) {}

  /** The command holds the lock for as long as it runs. */
  lock(): Promise<() => void> {
    return Promise.resolve(() => undefined);
  }

  entry(): Promise<RunEntry | undefined> {
    return Promise.resolve(this.last);
  }

  async read(): Promise<ReturnType<typeof readJournal>> {
    return readJournal(await readFile(this.path));
  }

  /** The work in the file, if there is one. Later batches are added to it. */
  async reopen(): Promise<Stored | undefined> {
    if (!existsSync(this.path)) return undefined;
    const stored = await blameInput(this.path, () => this.read());
    await truncate(this.path, stored.length);
    await appendFile(this.path, '\n');
    [this.last, this.unwritten, this.bytes.all] = [stored.entry, undefined, stored.length];
    return stored;
  }

  async append(batch: Stored): Promise<void> {
    const { entry, head, results } = batch;
    if (!head && results.length === 0 && entry.status === this.last?.status) return;
    const lines = linesOf(batch);
    try {
      if (!this.unwritten) await appendFile(this.path, lines.join(''));
      else if (entry.done === 0) this.unwritten.push(...lines);
      else {
        await saveFile(this.path, [...this.unwritten, ...lines]);
        this.unwritten = undefined;
      }
      this.last = entry;
      const size = sum(lines.map(({ length }) => length));
      this.bytes = { all: this.bytes.all + size, heads: this.bytes.heads + (head && results.length === 0 ? size : 0) };
      if (!this.unwritten && this.bytes.heads > Math.max(SLACK_BYTES, this.bytes.all / 1.5)) await this.compact();
    } catch (cause) {
      throw new Error(`Cannot write ${this.path} (${messageOf(cause)})`, { cause });
    }
  }

  async remove(): Promise<void> {
    await rm(this.path, { force: true });
  }

  private async compact(): Promise<void> {
    const { length, ...stored } = await this.read();
    await saveFile(this.path, [JOURNAL_OPENING, ...linesOf(stored)]);
    this.bytes = { all: length - this.bytes.heads, heads: 0 };
  }
}

/** A line is read as one string, so a whole run is split. */
function linesOf({ entry, head, results, activations }: Stored): string[] {
  return integers(0, Math.max(0, Math.ceil(results.length / RESULTS_A_LINE) - 1)).map((line) => {
    const [start, end] = [line * RESULTS_A_LINE, Math.min(results.length, (line + 1) * RESULTS_A_LINE)];
    return journalLine({
      entry: { ...entry, done: entry.done - results.length + end },
      head: line === 0 ? head : undefined,
      results: results.slice(start, end),
      activations: activations.slice(start, end),
    });
  });
}
