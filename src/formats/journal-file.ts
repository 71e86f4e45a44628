// What a command writes as it goes: a line for its format, and a line of JSON for each batch.
import * as z from 'zod';
import { LAB_LIMITS } from '../jobs/lab/settings';
import type { Stored } from '../jobs/store';
import { GENERATED_NAMES } from '../tasks/questions/generated';
import { outlineSchema } from '../tasks/own/outline';
import { taskNameSchema } from '../tasks/settings';
import { fromBase64 } from '../text/base64';
import { tryJson } from '../text/records';
import { parseCheckup } from './checkup-file';
import { labHeadShape, labResultsSchema } from './lab-file';
import { base64Of, linesFrom, natural, texts } from './parts';
import { parseRunFile, runFileStamp } from './run-file';
import { parseTraining } from './study-file';
import { upgraded } from './upgrade';
import { parseVersioned, parseWhole } from './versioned';

const JOURNAL_FORMAT = { format: 'lengthwise-journal', version: 2 } as const;
export const JOURNAL_OPENING = `${JSON.stringify(JOURNAL_FORMAT)}\n`;

const ARRAYS = { Float32Array, Int16Array, Uint8Array };
const arraySchema = z.object({ $typed: z.enum(['Float32Array', 'Int16Array', 'Uint8Array']), base64: z.string() });
const wording = { kind: 'a journal of Lengthwise', noun: 'journal', subject: 'The journal' };

const batchSchema = z.object({
  entry: z.object({
    id: z.string(),
    kind: z.string(),
    title: z.string(),
    detail: z.string(),
    status: z.enum(['running', 'paused', 'done', 'stopped', 'failed', 'unfinished']),
    ...{ done: natural, total: natural, seconds: z.number(), bytes: z.number(), createdAt: z.number() },
  }),
  head: z.unknown().optional(),
  results: z.array(z.unknown()),
  activations: z.array(z.unknown()),
});

export function journalLine(batch: Stored): string {
  const places = new Map<unknown, number>();
  const written = (_: string, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return value;
    // Positions on one token share their activations.
    if (places.has(value)) return { $same: places.get(value) };
    places.set(value, places.size);
    return { $typed: value.constructor.name, base64: base64Of(value) };
  };
  return `${JSON.stringify(batch, written)}\n`;
}

function batchOf(line: string): Stored | undefined {
  const arrays: ArrayBufferView[] = [];
  const revived = (_: string, value: unknown) => {
    if (typeof value !== 'object' || value === null) return value;
    if ('$same' in value) return arrays[Number(value.$same)];
    if (!('$typed' in value)) return value;
    const { $typed: type, base64 } = arraySchema.parse(value);
    return arrays[arrays.push(new ARRAYS[type](fromBase64(base64).buffer)) - 1];
  };
  try {
    return { head: undefined, ...batchSchema.parse(JSON.parse(line, revived)) };
  } catch {
    return undefined;
  }
}

const sourceSchema = z.intersection(
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('task'), task: taskNameSchema, ownTask: outlineSchema.optional() }),
    z.object({ kind: z.literal('generated'), id: z.enum(GENERATED_NAMES) }),
    z.object({
      kind: z.literal('set'),
      set: z.object({
        name: z.string(),
        origin: z.string(),
        questions: z.array(z.object({ question: z.string(), answers: texts.min(1) })),
      }),
    }),
  ]),
  z.object({ count: natural.max(LAB_LIMITS.perSet).nullish() }),
);

/** Each throws unless work of its kind can be shown. */
const CHECKS: Record<string, ((stored: Stored) => unknown) | undefined> = {
  run: ({ head, results }) =>
    parseRunFile({ ...(head as object), ...runFileStamp(), complete: false, seconds: 0, results }),
  lab: (stored) => {
    const head = z.object({ ...labHeadShape, sources: z.array(sourceSchema).max(LAB_LIMITS.sets) });
    parseWhole(stored, z.object({ head, results: labResultsSchema }), wording);
  },
  checkup: ({ head, results }) => parseCheckup(head, results),
  training: ({ head, results }) => parseTraining(head, results),
};

/** A last line that a crash cut short is left out. `length` is where the last whole line ends, before its line break, and `headBytes` is what lines of a head alone take. */
export function readJournal(bytes: Uint8Array): Stored & { length: number; headBytes: number } {
  const lines = linesFrom(bytes);
  parseVersioned(tryJson(lines.next().value?.text ?? ''), JOURNAL_FORMAT, z.unknown(), wording);
  const batches: Stored[] = [];
  let head: unknown;
  let headBytes = 0;
  let length = 0;
  for (const { text, end } of lines) {
    if (text.trim() === '') continue;
    const batch = batchOf(text);
    if (!batch && end === bytes.length) break;
    if (!batch) throw new Error(`The journal is damaged at line ${batches.length + 2}.`);
    // A training's head holds its optimiser, and only the last one counts.
    head = batch.head ?? head;
    batches.push({ ...batch, head: undefined });
    if (batch.head && batch.results.length === 0) headBytes += text.length;
    length = end;
  }
  const { entry } = batches.at(-1) ?? {};
  const results = batches.flatMap((batch) => batch.results);
  if (entry?.done !== results.length) throw new Error('The journal is cut short, or lacks some of its lines.');
  const activations = batches.flatMap((batch) => batch.activations);
  const stored = { entry, head, results, activations };
  CHECKS[entry.kind]?.(stored);
  return upgraded({ ...stored, length, headBytes });
}
