import { formatBytes } from '../../../text/units';

/** Text as the file spelled it, or a list. An empty text is an empty cell. */
export type Cell = string | Cell[];

export interface Row {
  /** Its number in the file, in the table's unit. */
  place: number;
  /** Its number among the questions of a nested entry. */
  part?: number;
  /** In a workbook of several. */
  sheet?: string;
  /** By column. It may be shorter than the header, and have gaps. */
  cells: (Cell | undefined)[];
  /** Why it cannot be read. */
  problem?: string;
}

export interface Table {
  columns: string[];
  rows: Row[];
  unit: 'line' | 'entry' | 'row';
  /** Of a text file. */
  encoding?: string;
  /** Of a delimited file: the line that names its columns, or 0 for none. */
  header?: number;
  /** Of a delimited file. */
  separator?: string;
  /** Says what the file has besides these rows. */
  leftOut?: string[];
  /** Of JSON: the fields whose numbers stand in quotes, and so are more likely texts than places in a list. */
  quotedNumbers?: string[];
}

export const FILE_LIMITS = { bytes: 200e6, rows: 1e6, columns: 1000 };

export function assertSize(bytes: number): void {
  if (bytes <= FILE_LIMITS.bytes) return;
  throw new Error(`It is larger than ${formatBytes(FILE_LIMITS.bytes)}, the most that is read. Save a part of it.`);
}

export function assertRows(count: number): void {
  if (count > FILE_LIMITS.rows)
    throw new Error('It has over a million rows, the most that are read. Save a part of it.');
}

export function assertColumns(count: number): void {
  if (count > FILE_LIMITS.columns) throw new Error('It has over 1,000 columns. Give each question a row of its own.');
}

/** Names that differ only in case, spaces or punctuation are one. */
export function columnKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function isRecordList(value: unknown): value is Record<string, unknown>[] {
  return Array.isArray(value) && value.length > 0 && value.every(isRecord);
}
