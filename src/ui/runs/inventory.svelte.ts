import { modelInResults } from '../../formats/lm-eval/samples';
import type { RunFile } from '../../formats/run-file';
import { savedOf } from '../../formats/saved-run';
import { browserStore } from '../../formats/storage/database';
import { cachedBytes, listCached, type CacheEntry } from '../../model/sources/cache-index';
import { storeAll } from '../../jobs/kinds';
import type { Store } from '../../jobs/store';
import { messageOf } from '../../text/errors';
import { counted } from '../../text/units';
import { openFile } from '../open-file';
import type { Session } from '../session.svelte';
import { workers } from '../workers';

/** What became of a file that the user gave. */
export interface Outcome {
  text: string;
  isFailure?: boolean;
  /** Runs of it that were left out, and can still be added. */
  variants?: RunFile[];
}

const LM_EVAL_RESULTS = /^results.*\.json$/;
const MAX_RESULTS_BYTES = 5e6;

/** What this browser has stored, and the ways to add to it and take from it. */
export class Inventory {
  /** Undefined until it has been read. */
  runs = $state.raw<Awaited<ReturnType<Store['list']>>>();
  models = $state.raw<(CacheEntry & { bytes: number })[]>([]);
  room = $state.raw<StorageEstimate>();
  outcomes = $state.raw<Outcome[]>([]);
  isImporting = $state(false);
  problem = $state<string>();

  constructor(private readonly session: Session) {}

  async refreshRuns(): Promise<void> {
    this.runs = await browserStore.list().catch((error: unknown) => {
      this.problem = `This browser blocks storage, so runs last only as long as their tab (${messageOf(error)}).`;
      return [];
    });
    this.room = await (navigator as Partial<Navigator>).storage?.estimate().catch(() => undefined);
  }

  async refresh(): Promise<void> {
    await this.refreshRuns();
    const sized = (await listCached()).map(async (entry) => ({
      ...entry,
      bytes: await cachedBytes(entry.name).catch(() => 0),
    }));
    this.models = await Promise.all(sized);
  }

  async import(files: File[]): Promise<void> {
    this.isImporting = true;
    this.outcomes = [];
    // lm-eval names the model in a file beside its samples.
    const results = files.find(({ name, size }) => LM_EVAL_RESULTS.test(name) && size < MAX_RESULTS_BYTES);
    const model = results && files.length > 1 ? modelInResults(await results.text()) : undefined;
    for (const file of files.filter((file) => !(model && file === results))) {
      await this.attempt(`Cannot open ${file.name}`, async () => {
        const opened = await openFile(this.session, file, { model });
        const { added, variants } = opened;
        if (added.length > 0) return { text: `${file.name}: added ${added.join(' and ')}.`, variants };
        if (files.length > 1) throw new Error('It is a lesson. Open it by itself.');
        await opened.show();
        return undefined;
      });
    }
    this.isImporting = false;
  }

  async addVariants(outcome: Outcome): Promise<void> {
    const { variants = [] } = outcome;
    this.outcomes = this.outcomes.filter((other) => other !== outcome);
    await this.attempt('Cannot add them', async () => {
      await storeAll(
        variants.map((file) => savedOf({ file })),
        browserStore,
        workers,
      );
      return { text: `Added ${counted(variants.length, 'more run')}.` };
    });
  }

  deleteRun(id: string, title: string): Promise<boolean> {
    return this.remove(title, () => browserStore.delete(id));
  }

  /** Asks first, and tells whether it is gone. */
  async remove(name: string, step: () => Promise<unknown>): Promise<boolean> {
    if (!confirm(`Delete ${name} from this browser?`)) return false;
    this.outcomes = [];
    await this.attempt(`Cannot delete ${name}`, async () => {
      await step();
    });
    return this.outcomes.length === 0;
  }

  private async attempt(failure: string, step: () => Promise<Outcome | undefined>): Promise<void> {
    const outcome = await step().catch((error: unknown) => ({
      text: `${failure}: ${messageOf(error)}`,
      isFailure: true,
    }));
    if (outcome) this.outcomes = [...this.outcomes, outcome];
    await this.refresh();
  }
}
