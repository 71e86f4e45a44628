import { cachedBytes, listCached, type CacheEntry } from '../../model/sources/cache-index';
import { importFile } from '../../formats/import';
import { modelInResults } from '../../formats/lm-eval/samples';
import { assertRunSize } from '../../formats/saved-run';
import type { RunFile } from '../../formats/run-file';
import { deleteRun, listRuns } from '../../formats/storage/database';
import { storeRuns } from '../../formats/storage/stored-runs';
import { messageOf } from '../../text/errors';
import { counted } from '../../text/units';
import type { ItemShelf } from './item-shelf.svelte';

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
  runs = $state.raw<Awaited<ReturnType<typeof listRuns>>>();
  models = $state.raw<(CacheEntry & { bytes: number })[]>([]);
  room = $state.raw<StorageEstimate>();
  outcomes = $state.raw<Outcome[]>([]);
  isImporting = $state(false);
  problem = $state<string>();

  constructor(private readonly itemSets: ItemShelf) {}

  async refreshRuns(): Promise<void> {
    this.runs = await listRuns().catch((error: unknown) => {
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

  /** Returns the ids of the runs that it added. A file that is refused changes nothing. */
  async import(files: File[]): Promise<string[]> {
    [this.isImporting, this.outcomes] = [true, []];
    const ids: string[] = [];
    // lm-eval names the model in a file beside its samples.
    const results = files.find(({ name, size }) => LM_EVAL_RESULTS.test(name) && size < MAX_RESULTS_BYTES);
    const model = results && files.length > 1 ? modelInResults(await results.text()) : undefined;
    for (const file of files.filter((own) => !(model && own === results))) {
      await this.attempt(`Cannot open ${file.name}`, async () => {
        assertRunSize(file.size);
        const { runs, itemSet, variants } = await importFile(
          file.name,
          new Uint8Array(await file.arrayBuffer()),
          model,
        );
        ids.push(...(await storeRuns(runs)));
        if (itemSet) await this.itemSets.add(itemSet);
        const added = [
          runs.length > 0 && counted(runs.length, 'run'),
          itemSet && `a task of ${counted(itemSet.items.length, 'item')}`,
        ];
        return { text: `${file.name}: added ${added.filter(Boolean).join(' and ')}.`, variants };
      });
    }
    this.isImporting = false;
    return ids;
  }

  async addVariants(outcome: Outcome): Promise<void> {
    const { variants = [] } = outcome;
    this.outcomes = this.outcomes.filter((other) => other !== outcome);
    await this.attempt('Cannot add them', async () => {
      await storeRuns(variants.map((file) => ({ file })));
      return { text: `Added ${counted(variants.length, 'more run')}.` };
    });
  }

  deleteRun(id: string, title: string): Promise<boolean> {
    return this.remove(title, () => deleteRun(id));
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
