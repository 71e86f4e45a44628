import { seededRandom } from '../../../stats/random';
import { argMax } from '../../../stats/series';
import { letterOf } from '../../scoring/mentions';
import { LETTERS } from '../../scoring/verdict';
import type { Question } from '../question-set';
import { entriesOf, textsOf } from './list-cell';
import { columnKey, type Row, type Table } from './table';

/** The ways that an answer can name its option. */
export const ANSWER_KEYS = {
  letter: 'its letter',
  'from-0': 'its number, from 0',
  'from-1': 'its number, from 1',
  text: 'its text',
};
export type AnswerKey = keyof typeof ANSWER_KEYS;

/** One row's options as the file has them, with the empty ones in their places. */
interface Offer {
  texts: string[];
  /** The file's own names for them, if any. */
  labels: string[];
}

const NUMBER_MARK = /(?:^|[\s,;]+)\(?(\d)[).] /;
const LETTER_MARK = /^\(?([a-z]) ?[).:]\s*/i;
const INLINE_MARK = /(?:^|[\s,;]+)(?=\(?[a-z] ?\)|[A-Z]\. )/i;
const SEPARATORS = [/\n/, /\|/, /;/, /,/];
const SAMPLE_ROWS = 2000;

const areLettered = (texts: string[]) =>
  texts.length > 1 && texts.every((text, place) => LETTER_MARK.exec(text)?.[1].toUpperCase() === LETTERS[place]);
const plain = (text: string) => text.toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');

/** Options that are written out in one text. */
function splitOptions(text: string): string[] {
  const marked = text.split(INLINE_MARK).filter(Boolean);
  if (areLettered(marked)) return marked;
  // After the empty start come a number and its text, by turns.
  const [start, ...numbered] = text.split(NUMBER_MARK);
  if (!start && numbered.length > 2 && numbered.every((part, place) => place % 2 || Number(part) === place / 2 + 1))
    return numbered.filter((_, place) => place % 2);
  return text.split(SEPARATORS.find((separator) => separator.test(text)) ?? '\n');
}

function offerIn({ columns }: Table, options: number[], { cells }: Row): Offer {
  const [first] = options;
  const entries = options.length > 1 ? options.map((column) => cells[column]) : entriesOf(cells[first], columns[first]);
  const given = entries.map((entry) => textsOf(entry).join(' '));
  const texts = (given.length === 1 && typeof cells[first] === 'string' ? splitOptions(given[0]) : given).map((text) =>
    text.trim(),
  );
  const labelColumn = columns.indexOf(columns[first].replace(/\.text$|$/, '.label'));
  const isMarked = areLettered(texts.filter(Boolean));
  return {
    texts: texts.map((text) => (isMarked ? text.replace(LETTER_MARK, '') : text)),
    labels: labelColumn < 0 ? [] : textsOf(cells[labelColumn]),
  };
}

/** The option that an answer names in this way, if any. */
function optionNamed({ texts, labels }: Offer, answer: string, key: AnswerKey): string | undefined {
  const letter = letterOf(answer.replace(/^(option|choice|answer)[ _]?/i, ''))?.toUpperCase() ?? '';
  const number = /^\d+(\.0)?$/.test(answer) ? Number(answer) : NaN;
  const textPlace = (text: string) =>
    texts.includes(text) ? texts.indexOf(text) : texts.findIndex((other) => plain(other) === plain(text));
  const places = {
    letter: [labels.indexOf(answer), LETTERS.indexOf(letter)],
    'from-0': [number],
    'from-1': [number - 1],
    text: [textPlace(answer), textPlace(answer.replace(LETTER_MARK, ''))],
  };
  return places[key].map((place) => texts[place]).find(Boolean);
}

/** The best options, where the answers are a score for each. */
function bestScored({ texts }: Offer, answers: string[]): string[] | undefined {
  const scores = answers.map((answer) => Number(answer.replace(/^true$/i, '1').replace(/^false$/i, '0')));
  const areScores =
    scores.length > 1 && scores.length === texts.length && scores.every((score) => score >= 0 && score <= 1);
  if (!areScores || scores.every((score) => score === scores[0])) return undefined;
  return texts.filter((_, place) => scores[place] === Math.max(...scores));
}

export interface OptionReader {
  read(row: Row, answers: string[]): Pick<Question, 'answers' | 'choices'>;
  key: AnswerKey;
  /** The other ways that fit the rows as well, and pick other options. */
  rivals: AnswerKey[];
}

/**
 * How answers name their options is settled for the whole file, since in one row "1" may be a text, a first option or
 * a second. `answersIn` may throw for a bad row.
 */
export function optionReader(
  table: Table,
  given: number[],
  answerColumns: string[],
  answersIn: (row: Row) => string[],
  wantedKey?: AnswerKey,
): OptionReader {
  const nameOf = (column: number) => columnKey(table.columns[column]);
  const isOneName = new Set(given.map((column) => nameOf(column).replace(/(\d+|.)$/, ''))).size === 1;
  const options = given.toSorted((a, b) =>
    isOneName ? nameOf(a).localeCompare(nameOf(b), 'en', { numeric: true }) : 0,
  );
  const areWrong = options.every((column) => /distractor|incorrect|wrong/.test(nameOf(column)));

  const sample = table.rows.slice(0, SAMPLE_ROWS).flatMap((row) => {
    try {
      const offer = offerIn(table, options, row);
      const answers = answersIn(row);
      return areWrong || bestScored(offer, answers) ? [] : answers.map((answer) => ({ offer, answer }));
    } catch {
      return [];
    }
  });
  // Of equal fits the first wins. Lists count from 0, and columns as their names do.
  const countsFromOne = options.length > 1 && table.header !== 0 && !nameOf(options[0]).endsWith('0');
  const numbers: AnswerKey[] = countsFromOne ? ['from-1', 'from-0'] : ['from-0', 'from-1'];
  // As `dataset` prints them, answers are texts.
  const isAsPrinted = ['answers', 'choices'].every((name) => table.columns.includes(name));
  const isQuoted = answerColumns.some((name) => table.quotedNumbers?.includes(name));
  const keys: AnswerKey[] = isAsPrinted || isQuoted ? ['text', 'letter', ...numbers] : ['letter', ...numbers, 'text'];
  const picks = keys.map((key) => sample.map(({ offer, answer }) => optionNamed(offer, answer, key)));
  const fits = picks.map((pick) => pick.filter(Boolean).length);
  const best = argMax(fits);
  const key = wantedKey ?? keys[best];
  const rivals = keys.filter((_, other) => fits[other] === fits[best] && picks[other].join() !== picks[best].join());

  const read = (row: Row, named: string[]) => {
    const offer = offerIn(table, options, row);
    const offered = offer.texts.filter(Boolean);
    if (offered.length === 0 || named.length === 0) return { answers: named };
    const choices = areWrong ? seededRandom('options', ...offered).shuffled([named[0], ...offered]) : offered;
    if (choices.length < 2 || choices.length > LETTERS.length)
      throw new Error(`It must have from 2 to ${LETTERS.length} options, and has ${choices.length}.`);
    if (areWrong) return { answers: [named[0]], choices };
    const textOf = (answer: string) => {
      const ways = wantedKey ? [key] : ([key, 'letter', 'text'] as const);
      const text = ways.map((way) => optionNamed(offer, answer, way)).find(Boolean);
      if (text) return text;
      throw new Error(`Its answer "${answer}" names none of its ${choices.length} options by ${ANSWER_KEYS[key]}.`);
    };
    return { answers: bestScored(offer, named) ?? named.map(textOf), choices };
  };
  return { read, key, rivals: wantedKey || isAsPrinted ? [] : rivals };
}
