import { createReadStream, statSync } from 'node:fs';
import { decodeText } from '../text/encodings';
import { messageOf } from '../text/errors';
import { isTooDeep, jsonRecords, TOO_DEEP, type JsonRecord } from '../text/records';
import { formatBytes } from '../text/units';
import { blameInput, InputError } from './errors';

const MAX_BYTES = 500e6;

/** A file, or standard input for "-". */
export async function readBytes(path: string, maxBytes: number): Promise<Buffer<ArrayBuffer>> {
  const tooLarge = new InputError(`${path} is larger than ${formatBytes(maxBytes)}. Split it.`);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    if (path !== '-' && statSync(path).size > maxBytes) throw tooLarge;
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > maxBytes) throw tooLarge;
      chunks.push(chunk);
    }
  } catch (cause) {
    if (cause === tooLarge) throw cause;
    const reasons: Record<string, string | undefined> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    const reason = reasons[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause);
    throw new InputError(`Cannot read ${path}: ${reason}.`, { cause });
  }
  return Buffer.concat(chunks);
}

export async function readText(path: string): Promise<string> {
  return (await decodeText(await readBytes(path, MAX_BYTES))).text;
}

async function readJson(path: string): Promise<unknown> {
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
  if (isTooDeep(json)) throw new InputError(`${path}: ${TOO_DEEP}`);
  if (typeof json === 'object' && json !== null && !Array.isArray(json)) return json as Record<string, unknown>;
  throw new InputError(`${path} must hold one JSON object of settings.`);
}

export async function readRecords(path: string): Promise<JsonRecord[]> {
  const text = await readText(path);
  const name = path === '-' ? 'standard input' : path;
  if (!text.trim()) throw new InputError(`${name} is empty.`);
  return blameInput('', () => jsonRecords(text, (unit, place) => `${name}, ${unit} ${place}`));
}
