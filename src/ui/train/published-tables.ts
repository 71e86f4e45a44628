import { answeredIn } from '../../formats/run-file';
import { browserStore } from '../../formats/storage/database';
import type { GridHead } from '../../jobs/grid/grid-run';

export type PublishedTable = ReturnType<typeof answeredIn>;

/** The paper's result tables that were imported into this browser. */
export async function publishedTables(): Promise<PublishedTable[]> {
  // Where storage is blocked, nothing can have been imported.
  const entries = await browserStore.list().catch(() => []);
  // A table has counts, and no items.
  const tables = entries.filter(({ origin, done }) => origin === 'published' && done === 0);
  const read = await Promise.all(tables.map(({ id }) => browserStore.read(id, false)));
  return read.map(({ head }) => answeredIn({ ...(head as GridHead), results: [] }));
}
