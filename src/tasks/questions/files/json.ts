import { messageOf } from '../../../text/errors';
import { isTooDeep, TOO_DEEP, withNumbers } from '../../../text/records';
import { isChat } from './nesting';
import { recordsTable } from './records';
import { namedRole } from './roles';
import { assertRows, isRecord, type Table } from './table';

const SAMPLE_CHARACTERS = 100_000;

/** Numbers are read as the text that spells them, so that 21.0 and a 20-digit id stay as they are. */
function parseKeepingNumbers(text: string): unknown {
  return JSON.parse(withNumbers(text, (number) => (number === 'NaN' ? 'null' : `"${number}"`)));
}

function parseLine(line: string): unknown {
  try {
    return parseKeepingNumbers(line.trim().replace(/,$/, ''));
  } catch {
    return undefined;
  }
}

/** JSON Lines; or one document that is a list of rows, holds one, or has a list for each column. */
export function jsonTable(text: string): Table {
  const quoted = text.slice(0, SAMPLE_CHARACTERS).matchAll(/"(\w+)"\s*:\s*"\d/g);
  return { ...tableIn(text), quotedNumbers: [...new Set(Array.from(quoted, ([, name]) => name))] };
}

function tableIn(text: string): Table {
  const lines = text.split('\n');
  const filled = [...lines.keys()].filter((index) => /\S/.test(lines[index]));
  const isRow = (index: number) => lines[index].trimStart().startsWith('{') || isChat(parseLine(lines[index]));
  const isOneALine = filled.length > 1 && filled.slice(0, 2).every(isRow);
  if (!isOneALine) {
    const document = parseDocument(text);
    if (isTooDeep(document)) throw new Error(TOO_DEEP);
    const entries = entriesOf(document);
    assertRows(entries.length);
    return recordsTable(
      entries.map((value, index) => ({ place: index + 1, value })),
      'entry',
    );
  }
  assertRows(filled.length);
  const records = filled.map((index) => {
    const value = parseLine(lines[index]);
    const problem = value === undefined ? 'It is not valid JSON. Write one object a line.' : undefined;
    return { place: index + 1, value: isChat(value) ? { messages: value } : value, problem };
  });
  return recordsTable(records, 'line');
}

function parseDocument(text: string): unknown {
  try {
    try {
      return parseKeepingNumbers(text);
    } catch {
      // For an error whose position is the file's own.
      return JSON.parse(text);
    }
  } catch (cause) {
    const position = /position (\d+)/.exec(messageOf(cause))?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw new Error(`It is not valid JSON${where} (${messageOf(cause)}).`, { cause });
  }
}

const isList = (value: unknown): value is unknown[] => Array.isArray(value);
const zipped = (names: unknown[], row: unknown) =>
  isList(row) ? Object.fromEntries(names.map((name, index) => [String(name), row[index]])) : row;

function entriesOf(document: unknown): unknown[] {
  if (isList(document)) {
    const [header, ...rows] = document;
    if (isChat(header)) return document.map((messages) => ({ messages }));
    return isList(header) ? rows.map((row) => zipped(header, row)) : document;
  }
  if (!isRecord(document)) return [];
  const { columns, data } = document;
  if (isList(columns) && isList(data)) return data.map((row) => zipped(columns, row));

  const values = Object.values(document);
  const lists = values.filter(isList).filter((list) => isRecord(list[0]));
  const isOneEntry = Object.entries(document).some(
    ([key, value]) =>
      isChat(value) || (typeof value === 'string' && (/^question$/i.test(key) || namedRole(key) === 'context')),
  );
  if (isOneEntry) return [document];
  // BIG-bench states its task once, above the examples.
  const { task_prefix: context } = document;
  if (lists.length > 0) return lists.flat().map((row) => (context && isRecord(row) ? { context, ...row } : row));
  if (!values.every((value) => isList(value) || isRecord(value))) return [document];
  // Either each value is a column, by row number, as pandas writes it; or each is a row, by its id.
  const byRow = values as Record<string, unknown>[];
  const keys = Object.keys(byRow.at(0) ?? {});
  if (!keys.every((key) => /^\d+$/.test(key))) return values;
  const names = Object.keys(document);
  return keys.map((key) => Object.fromEntries(names.map((name, index) => [name, byRow[index][key]])));
}
