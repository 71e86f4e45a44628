// A user's own task is a table of questions, whether a file or a module gave them. So nothing but its reader runs code.
import * as z from 'zod';
import { hexHash } from '../../stats/random';
import type { Cell } from '../grid';
import { ITEM_LIMITS } from '../grid-task';
import { answerKeySchema } from '../scoring/verdict';
import { folded } from '../scoring/words';

export const OWN_LIMITS = {
  types: ITEM_LIMITS.types,
  lengths: ITEM_LIMITS.length + 1,
  name: 60,
  instructions: 2000,
  question: 200_000,
  answer: 2000,
  labels: 8,
  moduleBytes: 100_000,
  moduleSeconds: 30,
  questions: 100_000,
  characters: 50e6,
};

export const TOO_SLOW = `Its items took over ${OWN_LIMITS.moduleSeconds} seconds, which is the limit.`;

const name = z.string().max(OWN_LIMITS.name);
const counts = z.array(z.int().nonnegative()).max(OWN_LIMITS.lengths);

/** All but the questions. Experiments and recipes hold it, so their results open without them. */
export const outlineSchema = z.object({
  title: name,
  source: z.enum(['module', 'question file']),
  instructions: z.string().max(OWN_LIMITS.instructions),
  types: z
    .array(
      z.object({
        name,
        sketch: z.object({ given: name, answer: name }),
        lengths: z.array(z.int().nonnegative().max(ITEM_LIMITS.ownLength)).min(1).max(OWN_LIMITS.lengths),
        /** For a file, by length: how many questions are kept for tests, and how many there are. */
        kept: counts.optional(),
        all: counts.optional(),
        /** The lengths that have no question left for training. */
        testOnly: counts.optional(),
      }),
    )
    .min(1)
    .max(OWN_LIMITS.types),
  /** Whether every question has a few options to choose from. */
  isClosed: z.boolean(),
  /** Whether solved examples would crowd a prompt. */
  isLong: z.boolean(),
  /** Whether an answer has several lines. A blank line then ends each. */
  hasLines: z.literal(true).optional(),
  labels: z.array(z.object({ name, kind: z.enum(['flag', 'number', 'class']) })).max(OWN_LIMITS.labels),
  /** Of the questions. */
  hash: z.string().max(16),
  /** Where the types' sketches have been taken out: the hash that it had with them. */
  withheld: z.string().max(8).optional(),
});

export type Outline = z.infer<typeof outlineSchema>;

export const askedSchema = answerKeySchema.omit({ isCased: true }).extend({
  /** A value for each symbol of the answer. */
  labels: z.record(z.string(), z.array(z.union([z.string(), z.number()]))).optional(),
});

export type Asked = z.infer<typeof askedSchema>;

/** No question is among one cell's tests and any cell's training. */
export interface OwnCell extends Cell {
  test: Asked[];
  training: Asked[];
}

export interface OwnTask {
  outline: Outline;
  cells: OwnCell[];
}

/** The same for every spelling of a question: its case, accents, spaces and punctuation. */
const twinKey = (text: string) =>
  folded(text)
    .replace(/[,;:!?'"“”‘’。\u200b]|\.(?!\d)/g, ' ')
    .replace(/[–—−]/g, '-')
    .replace(/\s+/g, ' ')
    .replace(/ ?([^\p{L}\p{N} ]) ?/gu, '$1')
    .trim();

/** Questions with one key are never on both sides of a split. A module's capitals and signs count, so it has no twins. */
export const sideKeyFor = (source: Outline['source']) => (source === 'module' ? String : twinKey);

export const isModuleName = (file: string) => /\.m?js$/i.test(file);

export const OWN_NAME = /^[a-z\d-]{1,40}-[\da-f]{8}$/;

export const hashOf = (value: unknown) => hexHash(JSON.stringify(value)).padStart(8, '0');

/** Such as "times-a-digit-3fa2b1c4". */
export function nameOf(outline: Outline): string {
  const words = outline.title.toLowerCase().match(/[a-z\d]+/g) ?? ['own'];
  // Parsing puts the fields in order, whatever a tool has done to the file.
  return `${words.join('-').slice(0, 40)}-${outline.withheld ?? hashOf(outlineSchema.parse(outline))}`;
}

/** For a model's folder or a link. A sketch shows the start of a question, and a file's questions may be private. */
export function withoutSketches(outline: Outline): Outline {
  if (outline.source === 'module') return outline;
  const types = outline.types.map((type) => ({ ...type, sketch: { given: '', answer: '' } }));
  return { ...outline, types, withheld: nameOf(outline).slice(-8) };
}
