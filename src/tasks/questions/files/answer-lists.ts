// A list in an answer's cell may be the answer, as in sorting, or its aliases, as in TriviaQA.
import { groupBy } from '../../../stats/series';
import { wholeNumber } from '../../scoring/numbers';
import { tokensOf } from '../../scoring/phrases';
import type { Question } from '../question-set';
import { entriesOf, listOf } from './list-cell';
import { columnKey, type Cell } from './table';

export const LIST_KINDS = {
  answer: 'the answer itself, in its order',
  aliases: 'several answers, of which any one is right',
  all: 'several answers, which are all needed',
};
export type ListKind = keyof typeof LIST_KINDS;

export interface AnswerList {
  /** As one answer. */
  text: string;
  entries: string[];
  column: string;
}

/** Where this share of a type's lists look alike, the others are taken to be of their kind too. */
const MOST = 0.8;
const VALUE = /^([-+]?\d+([./]\d+)?(e[-+]?\d+)?|true|false)$/i;

const written = (cell: Cell): string => (Array.isArray(cell) ? `[${cell.map(written).join(', ')}]` : cell);

/** Undefined for a plain text. */
export function answerListIn(cell: Cell | undefined, column: string): AnswerList | undefined {
  if (cell === undefined || columnKey(column).includes('alias')) return undefined;
  const entries = listOf(cell, column);
  const isPlain = typeof cell === 'string' && entries.length < 2 && entriesOf(cell, column)[0] === cell.trim();
  return isPlain ? undefined : { text: written(cell).trim(), entries, column };
}

const spaced = (text: string) =>
  tokensOf(text)
    .map(({ key }) => ` ${key} `)
    .join('');

/** Whether the text has each entry as often as the list does. The "Ada" in "Ada Lovelace" does not count again. */
function areTakenFrom(text: string, entries: string[]): boolean {
  const lower = text.toLowerCase();
  if (!entries.every((entry) => lower.includes(entry.toLowerCase()))) return false;
  if (entries.every((entry) => entry.length === 1)) return true;
  const words = spaced(text);
  const counts = [...groupBy(entries, spaced)];
  return counts.every(
    ([entry, copies]) =>
      words.split(entry).length >
      copies.length + counts.filter(([other]) => other !== entry && other.includes(entry)).length,
  );
}

/** A long passage has a question's aliases too, but seldom side by side, and then not for an order to act on. */
function isListedIn(context: string, entries: string[], question: string): boolean {
  const room = 3 * entries.join(' ').length;
  const places = entries.map((entry) => context.lastIndexOf(entry));
  return context.length < room || (!question.includes('?') && Math.max(...places) - Math.min(...places) < room);
}

/** Undefined where a list cannot tell, as with one entry. */
export function kindOf(
  { question, context = '' }: Question,
  { entries, column }: Omit<AnswerList, 'text'>,
): ListKind | undefined {
  const areValues = entries.every((entry) => VALUE.test(entry));
  // Under "answers", each of several readers may have given the same one.
  if (new Set(entries).size < 2)
    return areValues && entries.length > 1 && columnKey(column) === 'answer' ? 'answer' : undefined;
  const holdsNumbers = areValues && new Set(entries.map((entry) => wholeNumber(entry) ?? entry)).size > 1;
  // RULER's are the values to be found, in any order.
  if (columnKey(column) === 'outputs')
    return holdsNumbers || areTakenFrom(`${context} ${question}`, entries) ? 'all' : 'aliases';
  const given = isListedIn(context, entries, question) ? `${context} ${question}` : question;
  return holdsNumbers || areTakenFrom(given, entries) ? 'answer' : 'aliases';
}

/** The kind of each question's list, by its own look and those of its type. */
export function kindsOf(listed: { question: Question; list: AnswerList }[]): ListKind[] {
  const looks = listed.map(({ question, list }) => ({ type: question.type, kind: kindOf(question, list) }));
  const leads = new Map(
    [...groupBy(looks, ({ type }) => type)].map(([type, ofType]) => {
      const telling = ofType.flatMap(({ kind }) => kind ?? []);
      const [kind = 'aliases', { length } = []] =
        [...groupBy(telling, (each) => each)].sort(([, a], [, b]) => b.length - a.length).at(0) ?? [];
      return [type, { kind, isClear: length > MOST * telling.length }];
    }),
  );
  return looks.map(({ type, kind }) => {
    const lead = leads.get(type);
    return (lead?.isClear ? lead.kind : (kind ?? lead?.kind)) ?? 'aliases';
  });
}
