import { decodeText } from '../../../text/encodings';
import { delimitedTable } from './delimited';
import { jsonTable } from './json';
import { isScan, scanTable } from './scan';
import { assertSize, type Table } from './table';

const REFUSED: [start: RegExp, reason: string][] = [
  // eslint-disable-next-line no-control-regex -- the format's own mark
  [/^\x1f\x8b/, 'It is compressed with gzip. Unpack it first.'],
  [/^\s*<(!doctype|html)/i, 'It is a web page, and not the data. Save the raw file.'],
  [/^version https:\/\/git-lfs/, 'It is a Git LFS pointer, and not the data. Download the file itself.'],
];

/** What a user may correct. Either is guessed where it is not given. */
export interface TableOptions {
  encoding?: string;
  /** The line that names the columns, or 0 for none. */
  header?: number;
}

/** CSV or its kin, JSON, JSONL, Parquet, a workbook or SCAN's lines. The content tells which, whatever the file is called. */
export async function readTable(file: Blob, options: TableOptions = {}): Promise<Table> {
  assertSize(file.size);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const start = String.fromCharCode(...bytes.subarray(0, 32));
  const refusal = REFUSED.find(([pattern]) => pattern.test(start));
  if (refusal) throw new Error(refusal[1]);

  const table = await tableIn(bytes, start, options);
  if (table.rows.length === 0) throw new Error('It has no rows of questions.');
  const [{ place, problem }] = table.rows;
  if (table.columns.length === 0 && problem)
    throw new Error(`None of its rows can be read. At ${table.unit} ${place}: ${problem}`);
  return table;
}

async function tableIn(bytes: Uint8Array<ArrayBuffer>, start: string, options: TableOptions): Promise<Table> {
  if (start.startsWith('PAR1')) return (await import('./parquet')).parquetTable(bytes.buffer);
  const isZip = start.startsWith('PK\x03\x04');
  if (isZip || start.startsWith('\xd0\xcf\x11\xe0'))
    return (await import('./workbook')).workbookTable(bytes, isZip, options.header);
  return textTable(bytes, options);
}

async function textTable(bytes: Uint8Array, options: TableOptions): Promise<Table> {
  const { text: saved, encoding } = await decodeText(bytes, options.encoding);
  const text = saved
    // Joining files leaves byte-order marks inside, and old Windows tools end a file with Ctrl-Z.
    // eslint-disable-next-line no-control-regex
    .replace(/\uFEFF|\x1a$/g, '')
    // A Markdown fence, from text that was pasted.
    .replace(/^```\w*(\n.*)```\s*$/s, '$1');
  if (!/\S/.test(text)) throw new Error('It is empty.');
  if (text.includes('\0'))
    throw new Error('It is not text. The formats are CSV, TSV, JSON, JSONL, Parquet and workbooks.');
  if (isScan(text)) return { ...scanTable(text), encoding };
  // Comments become blank lines, so that the others keep their numbers.
  const json = text.replace(/^(\n*(#|\/\/).*\n)+/, (comments) => comments.replace(/./g, ''));
  const isJson = /^\s*(\{|\[\s*([{[\]"]|$))/.test(json);
  return { ...(isJson ? jsonTable(json) : delimitedTable(text, options.header)), encoding };
}
