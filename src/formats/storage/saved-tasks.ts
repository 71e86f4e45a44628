import type { DBSchema } from 'idb';
import type { OwnTask } from '../../tasks/own/outline';
import { namedStore } from './named-store';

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

const withDatabase = namedStore<Schema>('lengthwise-tasks', 1, 'tasks');

/** Oldest first. */
export async function listSavedTasks(): Promise<SavedTask[]> {
  return (await withDatabase((database) => database.getAll('tasks'))).sort((a, b) => a.savedAt - b.savedAt);
}

export const saveTask = (task: SavedTask) => withDatabase((database) => database.put('tasks', task));

export const deleteSavedTask = (name: string) => withDatabase((database) => database.delete('tasks', name));
