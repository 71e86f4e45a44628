import { openDB, type DBSchema, type IDBPDatabase, type StoreNames } from 'idb';

/** Lends a database whose records are keyed by `name`. It is closed after each use, so that it blocks no upgrade. */
export function namedStore<Schema extends DBSchema>(name: string, version: number, ...stores: StoreNames<Schema>[]) {
  return async <T>(use: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> => {
    const database = await openDB<Schema>(name, version, {
      upgrade(opened) {
        for (const store of stores)
          if (!opened.objectStoreNames.contains(store)) opened.createObjectStore(store, { keyPath: 'name' });
      },
    });
    return use(database).finally(() => database.close());
  };
}
