import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { ItemSet } from '../../tasks/premise-selection/item-set';
import { heldLocks, takeLock } from '../../workers/locks';
import type { JobStatus } from '../../runs/job';

/** What a list needs to know of a run. docs/formats.md describes the database. */
export interface RunEntry {
  id: string;
  /** The Run view's or the lab's. */
  kind: 'run' | 'lab';
  title: string;
  detail: string;
  /** How it came here, if nobody pressed Run for it. */
  origin?: 'first-picture' | 'file' | 'published' | 'lm-eval';
  status: JobStatus;
  done: number;
  total: number;
  seconds: number;
  bytes: number;
  createdAt: number;
}

/** A batch's key is its run, and the number of results before it. */
type Batches = { key: [string, number]; value: unknown[] };

export interface Schema extends DBSchema {
  entries: { key: string; value: RunEntry };
  heads: { key: string; value: unknown };
  results: Batches;
  activations: Batches;
  itemSets: { key: string; value: ItemSet };
}

export const RUN_STORES = ['entries', 'heads', 'results', 'activations'] as const;

const DATABASE = { name: 'lengthwise-runs', version: 1 };
let connection: Promise<IDBPDatabase<Schema>> | undefined;

export async function database(): Promise<IDBPDatabase<Schema>> {
  const forget = () => (connection = undefined);
  connection ??= openDB<Schema>(DATABASE.name, DATABASE.version, {
    upgrade(created) {
      created.createObjectStore('entries', { keyPath: 'id' });
      created.createObjectStore('itemSets', { keyPath: 'name' });
      for (const store of ['heads', 'results', 'activations'] as const) created.createObjectStore(store);
    },
    // Lets a later release, in another tab, upgrade it.
    blocking: () => void connection?.then((open) => open.close()).finally(forget),
    terminated: forget,
  });
  return connection.catch((error: unknown) => {
    forget();
    throw error;
  });
}

const batchesOf = (id: string) => IDBKeyRange.bound([id, 0], [id, Infinity]);
export const runLock = (id: string) => `lengthwise-run ${id}`;

/** Newest first. `isTaken` says that some tab is writing it. */
export async function listRuns(): Promise<(RunEntry & { isTaken: boolean })[]> {
  const [entries, held] = await Promise.all([(await database()).getAll('entries'), heldLocks()]);
  return entries
    .map((entry) => ({ ...entry, isTaken: held.includes(runLock(entry.id)) }))
    .sort((a, b) => b.createdAt - a.createdAt);
}

export interface Stored {
  entry: RunEntry;
  head: unknown;
  results: unknown[];
  activations: unknown[];
}

/** In one transaction, so that its parts agree even while another tab writes it. */
export async function readStored(id: string, withActivations = true): Promise<Stored> {
  const transaction = (await database()).transaction(RUN_STORES);
  const [entry, head, results, activations] = await Promise.all([
    transaction.objectStore('entries').get(id),
    transaction.objectStore('heads').get(id),
    transaction.objectStore('results').getAll(batchesOf(id)),
    withActivations ? transaction.objectStore('activations').getAll(batchesOf(id)) : [],
  ]);
  if (!entry) throw new Error('It is not in this browser. It may have been deleted.');
  return { entry, head, results: results.flat(), activations: activations.flat() };
}

export async function deleteRun(id: string): Promise<void> {
  const release = await takeLock(runLock(id));
  if (!release) throw new Error('It is under way. Stop it first, in the tab that runs it.');
  try {
    const transaction = (await database()).transaction(RUN_STORES, 'readwrite');
    const keyIn = (store: string) => (store === 'entries' || store === 'heads' ? id : batchesOf(id));
    await Promise.all([
      ...RUN_STORES.map((store) => transaction.objectStore(store).delete(keyIn(store))),
      transaction.done,
    ]);
  } finally {
    release();
  }
}

export async function listItemSets(): Promise<ItemSet[]> {
  return (await database()).getAll('itemSets');
}

export async function saveItemSet(itemSet: ItemSet): Promise<void> {
  await (await database()).put('itemSets', itemSet);
}

export async function deleteItemSet(name: string): Promise<void> {
  await (await database()).delete('itemSets', name);
}
