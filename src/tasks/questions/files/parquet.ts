import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { sum } from '../../../stats/series';
import { messageOf } from '../../../text/errors';
import { formatBytes } from '../../../text/units';
import { recordsTable } from './records';
import { assertRows, type Table } from './table';

const MAX_UNPACKED_BYTES = 1e9;
const FLOAT32_DIGITS = 7;

async function unlessDamaged<T>(read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    throw new Error(`It is a damaged or unfinished Parquet file (${messageOf(cause)}).`, { cause });
  }
}

export async function parquetTable(file: ArrayBuffer): Promise<Table> {
  const metadata = await unlessDamaged(() => parquetMetadata(file));
  assertRows(Number(metadata.num_rows));
  if (sum(metadata.row_groups.map((group) => Number(group.total_byte_size))) > MAX_UNPACKED_BYTES) {
    throw new Error(`It unpacks to over ${formatBytes(MAX_UNPACKED_BYTES)}. Save fewer of its rows or columns.`);
  }
  const records = await unlessDamaged(() => parquetReadObjects({ file, metadata, compressors }));
  // Widened, a float32 of 0.1 would read as 0.10000000149.
  for (const { name } of metadata.schema.filter(({ type }) => type === 'FLOAT')) {
    for (const record of records) {
      const value: unknown = record[name];
      if (typeof value === 'number') record[name] = Number(value.toPrecision(FLOAT32_DIGITS));
    }
  }
  return recordsTable(
    records.map((value, index) => ({ place: index + 1, value })),
    'row',
  );
}
