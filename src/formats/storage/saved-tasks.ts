import type { DBSchema } from 'idb';
import type { OwnTask } from '../../tasks/own/outline';
import type { PresetId } from '../../tasks/questions/presets';
import type { QuestionSet } from '../../tasks/questions/question-set';
import { namedStore } from './named-store';

/** docs/formats.md describes the database. */
export interface SavedTask {
  name: string;
  savedAt: number;
  own: OwnTask;
  /** Its module, which the user wrote or agreed to run. */
  code?: string;
}

export interface SavedSet {
  /** A hash of the set, whose own name need not be unique. */
  name: string;
  savedAt: number;
  set: QuestionSet;
  /** Where it is a public set that was downloaded. */
  preset?: PresetId;
}

interface Schema extends DBSchema {
  tasks: { key: string; value: SavedTask };
  sets: { key: string; value: SavedSet };
}
type Store = 'tasks' | 'sets';

const withDatabase = namedStore<Schema>('lengthwise-tasks', 2, 'tasks', 'sets');

/** Oldest first. */
export async function listSaved<Name extends Store>(store: Name): Promise<Schema[Name]['value'][]> {
  return (await withDatabase((database) => database.getAll(store))).sort((a, b) => a.savedAt - b.savedAt);
}

export const putSaved = <Name extends Store>(store: Name, record: Schema[Name]['value']) =>
  withDatabase((database) => database.put(store, record));

export const deleteSaved = (store: Store, name: string) => withDatabase((database) => database.delete(store, name));
