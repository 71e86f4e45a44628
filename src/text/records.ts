import * as z from 'zod';
import { messageOf } from './errors';

export interface JsonRecord {
  /** Such as "Line 3". */
  where: string;
  value: unknown;
}

type PlaceName = (unit: 'line' | 'entry', place: number) => string;

export const formulaList = z.union(
  [z.array(z.string()), z.string().transform((joined) => joined.split(/[,;\n]/).filter((part) => part.trim()))],
  'must be a list of formulas',
);

export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const MAX_DEPTH = 64;
export const TOO_DEEP = `It is nested over ${MAX_DEPTH} levels deep, the most that are read.`;

/** What is deeper could overflow the stack of whatever walks it. */
export function isTooDeep(value: unknown, room = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((inner) => isTooDeep(inner, room - 1));
}

/** JSON Lines. A text that is one JSON array, or one object over several lines, reads too. */
export function jsonRecords(text: string, placeName: PlaceName): JsonRecord[] {
  const records = parsedRecords(text, placeName);
  const deep = records.find(({ value }) => isTooDeep(value));
  if (deep) throw new Error(`${deep.where}: ${TOO_DEEP}`);
  return records;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|NaN/g;

/** JSON with some of its numbers respelled. */
export const withNumbers = (json: string, respell: (number: string) => string) =>
  json.replace(STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : respell(token)));

function parsedRecords(given: string, placeName: PlaceName): JsonRecord[] {
  // As numbers, these would lose their last digits.
  const isTooLong = (number: string) => /^-?\d+$/.test(number) && !Number.isSafeInteger(Number(number));
  const text = withNumbers(given, (number) => (isTooLong(number) ? `"${number}"` : number));
  const lines = text
    .split(/\r\n?|\n/)
    // Joining files leaves byte-order marks inside, and trim takes them as well.
    .map((line, index) => ({ where: placeName('line', index + 1), line: line.trim() }))
    .filter(({ line }) => line !== '');
  const whole = tryJson(text);
  if (Array.isArray(whole))
    return whole.map((value: unknown, index) => ({ where: placeName('entry', index + 1), value }));
  if (whole !== undefined) return [{ where: lines[0].where, value: whole }];
  return lines.map(({ where, line }) => {
    try {
      return { where, value: JSON.parse(line) as unknown };
    } catch (cause) {
      throw new Error(`${where}: This is not valid JSON (${messageOf(cause)}). Write one object a line.`, { cause });
    }
  });
}

/** Each of the schema's messages completes a sentence that starts with the field's name. */
export function parseRecord<T>(value: unknown, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  if (path.length === 0) throw new Error('This is not a JSON object.');
  const field = String(path[0]);
  throw new Error(field in (value as object) ? `"${field}" ${message}.` : `It has no "${field}".`);
}
