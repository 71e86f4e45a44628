import * as z from 'zod';
import { assertSetSize, itemSetOf, readItem, type ItemSet } from '../tasks/premise-selection/item-set';
import { decodeText } from '../text/encodings';
import { jsonRecords, type JsonRecord } from '../text/records';
import type { RunFile } from './run-file';
import { isLoggedSample, readLoggedSamples } from './lm-eval/samples';
import { answerLogRuns, isResultTable, readResultTable } from './published';
import { assertRunSize, readSavedRun, RUN_LIMITS, type SavedRun } from './saved-run';

export interface Imported {
  runs: SavedRun[];
  /** A published table's runs beyond those of the paper's heatmaps. */
  variants?: RunFile[];
  itemSet?: ItemSet;
}

const MAX_TABLE_BYTES = 20e6;
const SNIFFED_BYTES = 2 ** 16;
const answerSchema = z.object({ model: z.string().trim().min(1), response: z.string() });

const recordsOf = (text: string) =>
  jsonRecords(text, (unit, place) => `${unit === 'line' ? 'Line' : 'Entry'} ${place}`);

function readItems(name: string, records: JsonRecord[]): Imported & { itemSet: ItemSet } {
  assertSetSize(records.length);
  const items = records.map(readItem);
  const itemSet = itemSetOf(name, items);
  const answers = records.flatMap(({ value }, index) => {
    const answer = answerSchema.safeParse(value).data;
    return answer && itemSet.isPublished ? [{ ...answer, item: items[index] }] : [];
  });
  return { itemSet, runs: answerLogRuns(itemSet, answers).map((file) => ({ file })) };
}

export function readItemFile(name: string, text: string): ItemSet {
  const records = recordsOf(text);
  if (records.length === 0) throw new Error('It is empty.');
  return readItems(name, records).itemSet;
}

/**
 * A run file, lm-eval's logged samples, or the paper's results or items. The content tells which. Samples do not name
 * their model, so `model` does.
 */
export async function importFile(name: string, bytes: Uint8Array, model?: string): Promise<Imported> {
  assertRunSize(bytes.length);
  // A cut may fall within a character, so these are read byte by byte.
  const start = new TextDecoder('latin1').decode(bytes.subarray(0, SNIFFED_BYTES)).replaceAll('\0', '');
  if (start.includes('"lengthwise-lab"')) throw new Error('It is a lab file. Add it under Probes, Pathways.');
  if (start.includes('"lengthwise-run"')) return { runs: [await readSavedRun(bytes)] };
  if (/^[^\w{[]*[{[]\s*[{"\]]/.test(start)) {
    assertRunSize(bytes.length, RUN_LIMITS.textBytes);
    const records = recordsOf((await decodeText(bytes)).text);
    const first = records.at(0)?.value;
    if (isLoggedSample(first)) return { runs: [{ file: readLoggedSamples(records, model) }] };
    if (z.object({ hypothesis: z.string() }).safeParse(first).success) return readItems(name, records);
    // Sorting a run's keys moves its format to the middle.
    if (z.object({ format: z.string() }).safeParse(first).success) return { runs: [await readSavedRun(bytes)] };
  } else if (isResultTable(start)) {
    assertRunSize(bytes.length, MAX_TABLE_BYTES);
    const { runs, variants } = readResultTable((await decodeText(bytes)).text);
    return { runs: runs.map((file) => ({ file })), variants };
  }
  if (!start.trim()) throw new Error('It is empty.');
  throw new Error('It is not a Lengthwise run, lm-eval’s samples, or results or items in the paper’s layout.');
}
