import { describeRun } from '../../runs/grid/describe';
import type { KeptActivations, SavedRun } from '../saved-run';
import { byOrder, type Result } from '../../runs/grid/results';
import { specOf, type RunFile } from '../run-file';
import { totalOf } from '../../runs/grid/schedule';
import { deleteRun, listRuns, readStored, type RunEntry } from './database';
import { Journal, type NewEntry } from '../../runs/journal';

export function entryFor(file: RunFile, origin: RunEntry['origin']): NewEntry {
  const spec = specOf(file);
  return {
    kind: 'run',
    ...describeRun(file),
    origin,
    total: spec.origin && file.complete ? file.results.length : totalOf(spec),
  };
}

export async function readRun(id: string, withActivations = true): Promise<SavedRun & { entry: RunEntry }> {
  const { entry, head, results, activations } = await readStored(id, withActivations);
  if (entry.kind !== 'run') throw new Error('It is a run of the probe lab.');
  const progress = { complete: entry.done === entry.total, seconds: entry.seconds };
  const file = { ...(head as RunFile), ...progress, results: (results as Result[]).sort(byOrder) };
  const hasAll = activations.length > 0 || (results.length === 0 && !specOf(file).origin);
  return { entry, file, activations: hasAll ? (activations as KeptActivations[]) : undefined };
}

/** All of them or, where one fails, none. Returns their ids. */
export async function storeRuns(runs: SavedRun[]): Promise<string[]> {
  const ids: string[] = [];
  for (const { file, activations = [] } of runs.toReversed()) {
    const journal = Journal.begin(entryFor(file, specOf(file).origin ?? 'file'), { ...file, results: [] });
    const kept = new Map(activations.map((own) => [own.order, own]));
    const changes = { status: file.complete ? 'done' : 'stopped', seconds: file.seconds } as const;
    journal.append(
      file.results,
      file.results.map(({ order }) => kept.get(order)),
      changes,
    );
    await journal.flush();
    if (journal.trouble) {
      await Promise.all(ids.map(deleteRun));
      throw new Error(`${journal.trouble.message}.`);
    }
    ids.unshift(journal.id);
  }
  return ids;
}

/** Each visit draws one, and only the latest is worth its room. */
export async function dropFirstPictures(kind: RunEntry['kind'], kept: string): Promise<void> {
  const earlier = (await listRuns()).filter((run) => run.origin === 'first-picture' && run.kind === kind);
  for (const { id, isTaken } of earlier) if (id !== kept && !isTaken) await deleteRun(id);
}
