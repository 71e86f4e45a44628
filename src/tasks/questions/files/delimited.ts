import Papa from 'papaparse';
import { argMax } from '../../../stats/series';
import { evenLines, HEAD_LINES, headedTable, namesRoles, type Line } from './header';
import { assertRows, FILE_LIMITS, type Table } from './table';

const SEPARATORS = [',', '\t', ';', '|'];
const HEAD_CHARACTERS = 500_000;

export function delimitedTable(text: string, headerLine?: number): Table {
  assertRows(roughRowCount(text) - HEAD_LINES);
  const heads = SEPARATORS.map((separator) => linesOf(text.slice(0, HEAD_CHARACTERS), separator, HEAD_LINES));
  const separator = SEPARATORS[argMax(heads.map(fitOf))];
  const table = headedTable(linesOf(text, separator, FILE_LIMITS.rows + HEAD_LINES + 1), 'line', headerLine);
  const width = table.columns.length;
  for (const row of table.rows.filter(({ cells }) => cells.length > width && cells.slice(width).some(Boolean))) {
    const mark = separator === '\t' ? 'a tab' : `"${separator}"`;
    row.problem ??= `It has ${row.cells.length} cells, and the header ${width}. Put quotes around text that holds ${mark}.`;
  }
  return { ...table, separator };
}

/** Many times quicker than parsing, for refusing a file that is far too long. It stops once past the limit. */
function roughRowCount(text: string): number {
  let rows = 0;
  let isQuoted = false;
  let isFilled = false;
  for (let i = 0; i < text.length && rows <= FILE_LIMITS.rows + HEAD_LINES; i++) {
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
  let place = 1;
  let start = 0;
  Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: '\n',
    fastMode: !hasQuoting,
    step({ data, errors, meta }, parser) {
      // A spreadsheet keeps the zeros of 007 if it is written as ="007".
      const cells = data.map((cell) => cell.trim().replace(/^="([^"]*)"$/, '$1'));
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

function fitOf(lines: Line[]): number {
  return (lines.some(namesRoles) ? HEAD_LINES : 0) + evenLines(lines).length;
}
