// Finds the header among the lines of a sheet or a delimited file.
import { argMax, groupBy } from '../../../stats/series';
import { namedRole } from './roles';
import { assertColumns, assertRows, columnKey, type Row, type Table } from './table';

export interface Line extends Row {
  cells: string[];
}

/** A header is looked for this far down, under titles and notes. */
export const HEAD_LINES = 50;

const isSentence = (cell: string) => /[?？]|\S+(\s+\S+){4}/.test(cell);
/** It ends in the letter of one of its options. */
const isKeyed = ({ cells }: Line) =>
  cells.length > 3 && /^[A-E]$/.test(cells[cells.length - 1]) && !cells.slice(0, -1).includes('A');

/** A question whose options are "input" and "output" names none. */
export function namesRoles(line: Line): boolean {
  const roles = line.cells.map(namedRole);
  const isQuestion = isSentence(line.cells[0]) && /^[a-e\d]$/i.test(line.cells[line.cells.length - 1]);
  return roles.includes('question') && roles.includes('answers') && !isQuestion;
}

/** The lines of the commonest width, among those with two cells or more. */
export function evenLines(lines: Line[]): Line[] {
  const filled = lines.filter(({ cells }) => cells.filter(Boolean).length > 1);
  const byWidth = [...groupBy(filled, ({ cells }) => cells.length).values()];
  return byWidth.at(argMax(byWidth.map(({ length }) => length))) ?? [];
}

/** The table's first line. */
function headerOf(lines: Line[], given: number | undefined): Line {
  const named = given === undefined ? lines.find(namesRoles) : undefined;
  const first = given ? lines.find(({ place }) => place === given) : (named ?? evenLines(lines).at(0));
  if (first) return first;
  if (given) throw new Error(`Line ${given} cannot be its header: no row starts there.`);
  throw new Error('It needs a column of questions and one of answers, parted by commas, tabs or semicolons.');
}

const looksLikeData = (line: Line) => isKeyed(line) || line.cells.some(isSentence);

/** `headerLine` is the line that names the columns, or 0 for none. Without it, that is guessed. */
export function headedTable(lines: Line[], unit: Table['unit'], headerLine?: number): Table {
  const header = headerOf(headerLine ? lines : lines.slice(0, HEAD_LINES), headerLine);
  assertColumns(header.cells.length);
  const isData = headerLine === undefined ? !namesRoles(header) && looksLikeData(header) : headerLine === 0;
  const columns = header.cells.map((name, index) => (!isData && name) || `Column ${index + 1}`);
  const body = lines.filter(({ place }) => place >= header.place);
  const rows = isData ? body : underHeader(header, body);
  assertRows(rows.length);
  const filled = ({ cells }: Line) => cells.filter(Boolean).length;
  const above = lines.filter((line) => line.place < header.place && filled(line) > 1);
  const leftOut = headerLine ? [] : above.map(({ place }) => `${unit} ${place}, above the table`);
  return { columns, rows, unit, header: isData ? 0 : header.place, leftOut };
}

/** Joined files repeat their header, perhaps in another order. */
function underHeader(header: Line, lines: Line[]): Line[] {
  const keys = header.cells.map(columnKey);
  const longest = Math.max(...header.cells.map(({ length }) => length));
  let order: number[] | undefined;
  return lines.flatMap((line) => {
    const { cells } = line;
    const mayBeHeader = cells.length === keys.length && cells.every(({ length }) => length <= longest + 2);
    const headerKeys = mayBeHeader ? cells.map(columnKey) : [];
    if (headerKeys.toSorted().join() !== keys.toSorted().join() || !headerKeys.some(Boolean))
      return [order && cells.length <= keys.length ? { ...line, cells: order.map((from) => cells[from] ?? '') } : line];
    order = headerKeys.join() === keys.join() ? undefined : keys.map((key) => headerKeys.indexOf(key));
    return [];
  });
}
