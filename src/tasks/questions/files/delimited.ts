import Papa from 'papaparse';
import { argMax, groupBy } from '../../../stats/series';
import { namedRole } from './roles';
import { assertColumns, assertRows, FILE_LIMITS, type Row, type Table } from './table';

interface Line extends Row {
  cells: string[];
}

const SEPARATORS = [',', '\t', ';', '|'];
/** A header is looked for this far down, under titles and notes. */
const HEAD = { lines: 50, characters: 500_000 };

/** `headerLine` is the line that names the columns, or 0 for none. Without it, that is guessed. */
export function delimitedTable(text: string, headerLine?: number): Table {
  assertRows(roughRowCount(text) - HEAD.lines);
  const heads = SEPARATORS.map((separator) => linesOf(text.slice(0, HEAD.characters), separator, HEAD.lines));
  const best = argMax(heads.map(fitOf));
  const separator = SEPARATORS[best];
  const lines = linesOf(text, separator, FILE_LIMITS.rows + HEAD.lines + 1);
  const header = headerOf(headerLine ? lines : heads[best], headerLine);
  const width = header.cells.length;
  assertColumns(width);
  const isData = headerLine === undefined ? !namesRoles(header) && looksLikeData(header) : headerLine === 0;
  const columns = header.cells.map((name, index) => (!isData && name) || `Column ${index + 1}`);
  // Joined files repeat their header.
  const isRepeat = ({ cells }: Line) => !isData && cells[0] === header.cells[0] && cells.join() === header.cells.join();
  const rows = lines.filter((line) => line.place >= header.place && !isRepeat(line));
  assertRows(rows.length);
  for (const row of rows.filter(({ cells }) => cells.length > width && cells.slice(width).some(Boolean))) {
    const mark = separator === '\t' ? 'a tab' : `"${separator}"`;
    row.problem ??= `It has ${row.cells.length} cells, and the header ${width}. Put quotes around text that holds ${mark}.`;
  }
  return { columns, rows, unit: 'line', header: isData ? 0 : header.place };
}

/** Many times quicker than parsing, for refusing a file that is far too long. It stops once past the limit. */
function roughRowCount(text: string): number {
  let [rows, isQuoted, isFilled] = [0, false, false];
  for (let i = 0; i < text.length && rows <= FILE_LIMITS.rows + HEAD.lines; i++) {
    const character = text[i];
    if (character === '"') isQuoted = !isQuoted;
    else if (character === '\n' && !isQuoted) {
      rows += Number(isFilled);
      isFilled = false;
    } else isFilled ||= character !== ' ' && !SEPARATORS.includes(character);
  }
  return rows;
}

/** The lines that are not blank. Tab-separated files often leave quotes as they are, so those get a second reading. */
function linesOf(text: string, separator: string, most: number, hasQuoting = true): Line[] {
  const lines: Line[] = [];
  let [place, start] = [1, 0];
  Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: '\n',
    fastMode: !hasQuoting,
    step({ data, errors, meta }, parser) {
      const cells = data.map((cell) => cell.trim());
      const line: Line = { place, cells };
      for (; start < meta.cursor; place++) start = text.indexOf('\n', start) + 1 || Infinity;
      if (errors.length > 0) {
        const reach = place - line.place > 1 ? ` It takes in the lines up to ${place - 1}.` : '';
        line.problem = `A quote is not closed, or one inside a cell is not doubled.${reach}`;
      }
      if (cells.some(Boolean) && lines.push(line) === most) parser.abort();
    },
  });
  const isMisquoted = hasQuoting && separator === '\t' && lines.some(({ problem }) => problem);
  return isMisquoted ? linesOf(text, separator, most, false) : lines;
}

const isSentence = (cell: string) => /[?？]|\S+(\s+\S+){4}/.test(cell);
/** It ends in the letter of one of its options. */
const isKeyed = ({ cells }: Line) =>
  cells.length > 3 && /^[A-E]$/.test(cells[cells.length - 1]) && !cells.slice(0, -1).includes('A');

/** A question whose options are "input" and "output" names none. */
function namesRoles(line: Line): boolean {
  const roles = line.cells.map(namedRole);
  const isQuestion = isSentence(line.cells[0]) && /^[a-e\d]$/i.test(line.cells[line.cells.length - 1]);
  return roles.includes('question') && roles.includes('answers') && !isQuestion;
}

/** The lines of the commonest width, among those with two cells or more. */
function evenLines(lines: Line[]): Line[] {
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

function fitOf(lines: Line[]): number {
  return (lines.some(namesRoles) ? HEAD.lines : 0) + evenLines(lines).length;
}
