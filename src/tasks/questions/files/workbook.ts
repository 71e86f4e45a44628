import { unzipSync } from 'fflate';
import { dateToSerial, formatValue, read, type CellValue, type Sheet } from 'hucre';
import { messageOf } from '../../../text/errors';
import { formatBytes } from '../../../text/units';
import { evenLines, HEAD_LINES, headedTable, namesRoles, type Line } from './header';
import { assertRows, columnKey, type Table } from './table';

const MAX_UNPACKED_BYTES = 200e6;
/** A spreadsheet keeps no more. */
const DIGITS = 15;

/** As the sheet shows it, so that 007 and 25% stay as they are. */
function shown(value: CellValue, format = 'General'): string {
  if (value === null || typeof value === 'string') return value?.trim() ?? '';
  if (typeof value === 'boolean') return String(value).toUpperCase();
  const isPlain = /^(general|@)$|e[+-]/i.test(format);
  // The library rounds a duration's hours down, and two hours as a share of a day is just under two.
  if (value instanceof Date && /\[[hms]+\]/i.test(format))
    return formatValue(dateToSerial(value) + 1e-9, format).trim();
  if (value instanceof Date) return formatValue(value, isPlain ? 'yyyy-mm-dd' : format).trim();
  if (Math.abs(value) >= 10 ** DIGITS) return value.toExponential(DIGITS - 1).toUpperCase();
  return isPlain ? String(Number(value.toPrecision(DIGITS))) : formatValue(value, format).trim();
}

function linesOf({ rows, cells, merges = [] }: Sheet): Line[] {
  const texts = rows.map((values, row) =>
    values.map((value, column) => shown(value, cells?.get(`${row},${column}`)?.style?.numFmt)),
  );
  // A cell that is merged down belongs to each of its rows.
  for (const { startRow, endRow, startCol } of merges)
    for (const row of texts.slice(startRow + 1, endRow + 1)) row[startCol] = texts[startRow][startCol];
  return texts.flatMap((row, index) => (row.some(Boolean) ? [{ place: index + 1, cells: row }] : []));
}

async function sheetsOf(bytes: Uint8Array, isZip: boolean): Promise<Sheet[]> {
  try {
    let size = 0;
    if (isZip) unzipSync(bytes, { filter: ({ originalSize }) => (size += originalSize) < 0 });
    if (size <= MAX_UNPACKED_BYTES) return (await read(bytes, { readStyles: true })).sheets;
  } catch (cause) {
    const advice = isZip ? 'Save the sheet as CSV, or unpack the zip.' : 'Save the sheet as CSV.';
    throw new Error(`It cannot be read as a workbook (${messageOf(cause)}). ${advice}`, { cause });
  }
  throw new Error(`It unpacks to over ${formatBytes(MAX_UNPACKED_BYTES)}. Save the sheet as CSV.`);
}

/** Excel's and LibreOffice's files. The sheets that hold questions are joined by their columns' names. */
export async function workbookTable(bytes: Uint8Array, isZip: boolean, headerLine?: number): Promise<Table> {
  const filled = (await sheetsOf(bytes, isZip))
    .map((sheet) => ({ name: sheet.name, isHidden: sheet.hidden ?? sheet.veryHidden, lines: linesOf(sheet) }))
    .filter(({ lines }) => lines.length > 0);
  if (filled.length === 0) throw new Error('It is empty.');
  const tabular = filled.filter(({ isHidden, lines }) => !isHidden && evenLines(lines).length > 0);
  const named = tabular.filter(({ lines }) => lines.slice(0, HEAD_LINES).some(namesRoles));
  const used = [named, tabular, filled.slice(0, 1)].find(({ length }) => length > 0) ?? [];
  const tables = used.map(({ lines }) => headedTable(lines, 'row', headerLine));
  const leftOut = [
    ...tables.flatMap((table) => table.leftOut ?? []),
    ...filled.filter((sheet) => !used.includes(sheet)).map(({ name }) => `the sheet "${name}"`),
  ];
  if (tables.length === 1) return { ...tables[0], leftOut };

  const columns = [
    ...new Map(tables.flatMap((table) => table.columns).map((name) => [columnKey(name), name])).values(),
  ];
  const rows = tables.flatMap((table, place) => {
    const sources = columns.map((name) => table.columns.map(columnKey).indexOf(columnKey(name)));
    const { name: sheet } = used[place];
    return table.rows.map((row) => ({ ...row, sheet, cells: [...sources.map((from) => row.cells[from]), sheet] }));
  });
  assertRows(rows.length);
  return { ...tables[0], columns: [...columns, 'Sheet name'], rows, leftOut };
}
