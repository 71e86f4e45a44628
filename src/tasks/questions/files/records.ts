import { isTooDeep, TOO_DEEP } from '../../../text/records';
import { questionsIn } from './nesting';
import { assertColumns, assertRows, columnKey, isRecord, isRecordList, type Cell, type Row, type Table } from './table';

/** Nested objects become columns with dotted names, and a list of objects a list for each of their fields. */
export function recordsTable(
  records: { place: number; value: unknown; problem?: string }[],
  unit: Table['unit'],
): Table {
  const columns: string[] = [];
  const byName = new Map<string, number>();
  const byKey = new Map<string, number>();
  const columnOf = (name: string) => {
    const column = byName.get(name) ?? byKey.get(columnKey(name)) ?? columns.push(name.trim()) - 1;
    assertColumns(columns.length);
    if (!byName.has(name)) byKey.set(columnKey(name), column);
    byName.set(name, column);
    return column;
  };
  const fill = (cells: Row['cells'], name: string, value: unknown): void => {
    if (isRecord(value)) {
      for (const [field, inner] of Object.entries(value)) fill(cells, name ? `${name}.${field}` : field, inner);
    } else if (isRecordList(value)) {
      for (const field of new Set(value.flatMap(Object.keys))) {
        cells[columnOf(`${name}.${field}`)] = value.map((entry) => cellOf(entry[field]));
      }
    } else cells[columnOf(name)] ||= cellOf(value);
  };
  const rows = records.flatMap(({ place, value, problem }): Row[] => {
    if (!isRecord(value)) return [{ place, cells: [], problem: problem ?? 'It is not an object with named fields.' }];
    if (isTooDeep(value)) return [{ place, cells: [], problem: TOO_DEEP }];
    return questionsIn(value).map((record, index, { length }) => {
      const cells: Row['cells'] = [];
      fill(cells, '', record);
      return { place, ...(length > 1 && { part: index + 1 }), cells, problem };
    });
  });
  assertRows(rows.length);
  return { columns, rows, unit };
}

function cellOf(value: unknown): Cell {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(cellOf);
  if (value instanceof Date) return value.toISOString().replace('T00:00:00.000Z', '');
  if (typeof value === 'number') return Number.isNaN(value) ? '' : String(value);
  return typeof value === 'bigint' || typeof value === 'boolean' ? String(value) : '';
}
