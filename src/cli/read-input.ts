import { createReadStream, statSync } from 'node:fs';
import { messageOf } from '../text/errors';
import { formatBytes } from '../text/units';
import { InputError } from './errors';

const MAX_BYTES = 500e6;

export interface InputRecord {
  /** Such as "items.jsonl, line 3". */
  where: string;
  value: unknown;
}

/** A file's text, or standard input's for "-", in whichever Unicode encoding it was saved. */
export async function readText(path: string): Promise<string> {
  const tooLarge = new InputError(`${path} is larger than ${formatBytes(MAX_BYTES)}. Split it.`);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    if (path !== '-' && statSync(path).size > MAX_BYTES) throw tooLarge;
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_BYTES) throw tooLarge;
      chunks.push(chunk);
    }
  } catch (cause) {
    if (cause === tooLarge) throw cause;
    const reasons: Record<string, string | undefined> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    const reason = reasons[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause);
    throw new InputError(`Cannot read ${path}: ${reason}.`, { cause });
  }
  return decode(Buffer.concat(chunks));
}

function decode(bytes: Buffer): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0))
    return new TextDecoder('utf-16le').decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0))
    return new TextDecoder('utf-16be').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

export async function readJson(path: string): Promise<unknown> {
  const text = await readText(path);
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new InputError(`${path} is not valid JSON: ${text.trim() ? messageOf(cause) : 'it is empty'}.`, { cause });
  }
}

/** No file reads as no settings. */
export async function readSettings(path: string | undefined): Promise<Record<string, unknown>> {
  if (path === undefined) return {};
  const json = await readJson(path);
  if (typeof json === 'object' && json !== null && !Array.isArray(json)) return json as Record<string, unknown>;
  throw new InputError(`${path} must hold one JSON object of settings.`);
}

/** JSON Lines. A file that is one JSON array, or one object over several lines, reads too. */
export async function readRecords(path: string): Promise<InputRecord[]> {
  const text = await readText(path);
  const name = path === '-' ? 'standard input' : path;
  const lines = text
    .split(/\r\n?|\n/)
    // Joining files leaves byte-order marks inside, and trim takes them as well.
    .map((line, index) => ({ where: `${name}, line ${index + 1}`, line: line.trim() }))
    .filter(({ line }) => line !== '');
  if (lines.length === 0) throw new InputError(`${name} is empty.`);

  const whole = tryJson(text);
  if (Array.isArray(whole))
    return whole.map((value: unknown, index) => ({ where: `${name}, entry ${index + 1}`, value }));
  if (whole !== undefined) return [{ where: lines[0].where, value: whole }];
  return lines.map(({ where, line }) => {
    try {
      return { where, value: JSON.parse(line) as unknown };
    } catch (cause) {
      throw new InputError(`${where}: This is not valid JSON (${messageOf(cause)}). Write one object a line.`, {
        cause,
      });
    }
  });
}

function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
