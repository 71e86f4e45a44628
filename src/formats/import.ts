import * as z from 'zod';
import type { Saved } from '../jobs/store';
import type { LabelFile } from '../jobs/why/token-labels';
import type { Lesson } from '../lessons/lesson';
import type { OwnTask } from '../tasks/own/outline';
import { parseTaskFile } from '../training/task-file';
import { assertSetSize, itemSetOf, readItem, type ItemSet } from '../tasks/premise-selection/item-set';
import { decodeOurs, decodeText } from '../text/encodings';
import { jsonRecords, type JsonRecord } from '../text/records';
import { areAnsweredItems, readAnsweredItems } from './answered-items';
import { readCheckup } from './checkup-file';
import { readJournal } from './journal-file';
import { readLabFile } from './lab-file';
import { readLabelFile } from './label-file';
import { readLessonFile } from './lesson-file';
import { isLoggedSample, readLoggedSamples } from './lm-eval/samples';
import { readModelZip, type ZippedModel } from './model-zip';
import { answerLogRuns, isResultTable, readResultTable } from './published';
import type { RunFile } from './run-file';
import { assertRunSize, readSavedRun, RUN_LIMITS, type SavedRun } from './saved-run';
import { readStudy } from './study-file';

export interface Imported {
  runs: SavedRun[];
  /** A published table's runs beyond those of the paper's heatmaps. */
  variants?: RunFile[];
  itemSet?: ItemSet;
  /** A lab file's, a study's, a checkup's or a journal's. */
  job?: Saved;
  model?: ZippedModel;
  lesson?: Lesson;
  labels?: LabelFile;
  task?: OwnTask;
}

export interface ImportOptions {
  /** Names the model where the file does not. */
  model?: string;
  /** What a file that names no format is read as, so that the error says what is wrong with it. */
  expected?: Format;
}

const MAX_TABLE_BYTES = 20e6;
export const SNIFFED_BYTES = 2 ** 16;
const answerSchema = z.object({ model: z.string().trim().min(1), response: z.string() });

const recordsOf = (text: string) =>
  jsonRecords(text, (unit, place) => `${unit === 'line' ? 'Line' : 'Entry'} ${place}`);

function itemsOf(records: JsonRecord[]) {
  assertSetSize(records.length);
  return records.map(readItem);
}

function readItems(name: string, records: JsonRecord[]): Imported {
  const items = itemsOf(records);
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
  return itemSetOf(name, itemsOf(records));
}

/** A cut may fall within a character, so these are read byte by byte. */
const startOf = (bytes: Uint8Array) =>
  new TextDecoder('latin1').decode(bytes.subarray(0, SNIFFED_BYTES)).replaceAll('\0', '');

const asJob = (job: Saved): Imported => ({ runs: [], job });

/** Each of our formats, by the name that its files give. Only a label file gives none. */
const READERS = {
  'lengthwise-run': (bytes) => ({ runs: [readSavedRun(bytes)] }),
  'lengthwise-lab': (bytes) => asJob(readLabFile(bytes)),
  'lengthwise-checkup': (bytes) => asJob(readCheckup(bytes)),
  'lengthwise-lesson': async (bytes) => ({ runs: [], lesson: await readLessonFile(bytes) }),
  'lengthwise-labels': async (bytes, name) => ({ runs: [], labels: await readLabelFile(name, bytes) }),
  async 'lengthwise-task'(bytes) {
    assertRunSize(bytes.length, RUN_LIMITS.textBytes);
    const task = await parseTaskFile(decodeOurs(bytes));
    if (!task) throw new Error('It has only hashes of a task’s questions. Open the question file itself.');
    return { runs: [], task };
  },
  'lengthwise-study'(bytes) {
    assertRunSize(bytes.length, RUN_LIMITS.textBytes);
    return asJob(readStudy(recordsOf(decodeOurs(bytes)).at(0)?.value));
  },
  'lengthwise-journal'(bytes) {
    const { entry, ...job } = readJournal(bytes);
    const status = entry.done === entry.total ? 'done' : 'stopped';
    return asJob({ ...job, entry: { kind: entry.kind, seconds: entry.seconds, origin: 'file', status } });
  },
} satisfies Record<string, (bytes: Uint8Array, name: string) => Imported | Promise<Imported>>;
type Format = keyof typeof READERS;

const isFormat = (format: string | undefined): format is Format => Object.hasOwn(READERS, format ?? '');
const isZip = (bytes: Uint8Array) => startOf(bytes).startsWith('PK\x03\x04');

/** By a file's first bytes. */
export const ownFormatOf = (bytes: Uint8Array) => /"format"\s*:\s*"(lengthwise-\w+)"/.exec(startOf(bytes))?.[1];

/** As the format that it names, or else as the one that is expected. */
export async function readOwnFile(name: string, bytes: Uint8Array, expected: Format): Promise<Imported> {
  if (isZip(bytes)) return { runs: [], model: await readModelZip(name, bytes) };
  const named = ownFormatOf(bytes);
  return READERS[isFormat(named) ? named : expected](bytes, name);
}

export async function readLabels(name: string, bytes: Uint8Array): Promise<LabelFile> {
  const { labels } = await readOwnFile(name, bytes, 'lengthwise-labels');
  if (!labels) throw new Error('It is a file that Lengthwise saved, and no label file.');
  return labels;
}

/** For a command that reads results. */
export function assertResults({ lesson, labels, task }: Imported): void {
  if (lesson) throw new Error('It is a lesson. Open it in the page, under Lessons.');
  if (labels) throw new Error('It is a label file. Give it to explain --labels.');
  if (task) throw new Error('It is a model’s task. Give the model’s folder to run --model.');
}

/**
 * One of our files, items with responses, lm-eval's logged samples, or the paper's results or items. The content
 * tells which.
 */
export async function importFile(
  name: string,
  bytes: Uint8Array,
  { model, expected }: ImportOptions = {},
): Promise<Imported> {
  assertRunSize(bytes.length);
  const start = startOf(bytes);
  if (expected || isZip(bytes) || isFormat(ownFormatOf(bytes)))
    return readOwnFile(name, bytes, expected ?? 'lengthwise-run');
  if (/^[^\w{[]*[{[]\s*[{"\]]/.test(start)) {
    assertRunSize(bytes.length, RUN_LIMITS.textBytes);
    const records = recordsOf((await decodeText(bytes)).text);
    const first = records.at(0)?.value;
    if (isLoggedSample(first)) return { runs: [{ file: readLoggedSamples(records, model) }] };
    if (areAnsweredItems(records)) return { runs: readAnsweredItems(records, model).map((file) => ({ file })) };
    if (z.object({ hypothesis: z.string() }).safeParse(first).success) return readItems(name, records);
    if (z.object({ task: z.string(), question: z.string() }).safeParse(first).success)
      throw new Error('It holds items, and no answers. Add a "response" to each.');
    if (z.object({ pieces: z.array(z.unknown()) }).safeParse(first).success)
      return readOwnFile(name, bytes, 'lengthwise-labels');
    // Sorting a file's keys moves its format to the middle.
    const format = z.object({ format: z.string() }).safeParse(first).data?.format;
    if (format) return readOwnFile(name, bytes, isFormat(format) ? format : 'lengthwise-run');
  } else if (isResultTable(start)) {
    assertRunSize(bytes.length, MAX_TABLE_BYTES);
    const { runs, variants } = readResultTable((await decodeText(bytes)).text);
    return { runs: runs.map((file) => ({ file })), variants };
  }
  if (!start.trim()) throw new Error('It is empty.');
  throw new Error(
    'It is not a Lengthwise run, items with responses, lm-eval’s samples, or results or items in the paper’s layout.',
  );
}
