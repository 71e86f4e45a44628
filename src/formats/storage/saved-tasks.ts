import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { OwnTask } from '../../tasks/own/outline';

/** docs/formats.md describes the database. */
export interface SavedTask {
  name: string;
  savedAt: number;
  own: OwnTask;
  /** Its module, which the user wrote or agreed to run. */
  code?: string;
}

interface Schema extends DBSchema {
  tasks: { key: string; value: SavedTask };
}

async function withDatabase<T>(use: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  const database = await openDB<Schema>('lengthwise-tasks', 1, {
    upgrade: (created) => void created.createObjectStore('tasks', { keyPath: 'name' }),
  });
  return use(database).finally(() => database.close());
}

/** Oldest first. */
export async function listSavedTasks(): Promise<SavedTask[]> {
  return (await withDatabase((database) => database.getAll('tasks'))).sort((a, b) => a.savedAt - b.savedAt);
}

export const saveTask = (task: SavedTask) => withDatabase((database) => database.put('tasks', task));

export const deleteSavedTask = (name: string) => withDatabase((database) => database.delete('tasks', name));
