import type { Score } from '../grid-task';
import { firstOption, SIDES } from '../scoring/mentions';
import { statedNumber } from '../scoring/numbers';
import { PATTERNS } from '../scoring/patterns';
import { fits, statedPart } from '../scoring/stated';
import { narrowed } from '../scoring/words';
import type { Family, Solution } from './family';

export const ERRORS = {
  malformed: 'No answer can be read',
  'too-short': 'It has fewer symbols than the answer',
  'too-long': 'It has more symbols than the answer',
  'wrong-symbol': 'A symbol is not the one that belongs there',
};

const MAX_QUESTION_CHARACTERS = { usual: 20_000, long: 400_000 };

/** Solves a question as a person may have typed it. */
export function solveQuestion(family: Family, text: string): Solution {
  const most = MAX_QUESTION_CHARACTERS[family.long ? 'long' : 'usual'];
  if (text.length > most) {
    throw new Error(`A question may have at most ${most.toLocaleString('en')} characters.`);
  }
  const question = text.trim().toLowerCase().replace(/\s+/g, ' ');
  if (!family.syntax.test(question)) {
    throw new Error(`${JSON.stringify(text.slice(0, 80))} is not a question of the ${family.title} task.`);
  }
  return family.solve(question);
}

/** A list's entries, from the first clause that has any of the options, and any bare lists that follow it. */
function entriesOf(text: string, options: string[]): string[] {
  // Brackets wrap a list, unless they are what it lists.
  const areWords = options.some((option) => /\w/.test(option));
  const clauses = narrowed(text).trim().toLowerCase().split(new RegExp(PATTERNS.clauseEnd));
  const lists = clauses.map((clause) => {
    const listed = clause.replace(new RegExp(PATTERNS.listLead), '');
    const bare = areWords ? listed.replace(new RegExp(PATTERNS.listWrap, 'g'), ' ') : listed;
    return bare.split(new RegExp(PATTERNS.listGap)).filter(Boolean);
  });
  const isOption = (entry: string) => options.includes(entry);
  const first = Math.max(
    0,
    lists.findIndex((entries) => entries.some(isOption)),
  );
  const isBare = (place: number) => lists[place].every(isOption) && !fits(PATTERNS.listLead, clauses[place]);
  const end = lists.findIndex((_, place) => place > first && (!isBare(place) || lists[place].length === 0));
  return lists.slice(first, end < 0 ? undefined : end).flat();
}

/** A sum's digits, with the zeros that open a reversed one. A sign or a fraction stays, and makes it wrong. */
function digitsOf(text: string, question: string): string[] | undefined {
  const stated = /^[\d\s]*$/.test(text) ? undefined : statedNumber(text, question);
  if (!stated?.isWhole) return undefined;
  const zeros = /^0+(?=\d)/.exec(narrowed(text).slice(stated.start))?.[0] ?? '';
  return Array.from(zeros + stated.value);
}

export function readAnswer(
  response: string,
  question: string,
  { options, separator, take }: Solution['form'],
  hasSteps: boolean,
): string[] {
  const { text, isMarked } = statedPart(response);
  if (hasSteps && !isMarked) return [];
  const entries = entriesOf(text, options);
  const digits = separator === '' && digitsOf(text, question);
  if (digits) return digits;
  if (take !== 'one' && fits(PATTERNS.offersAnother, text)) return [];
  if (separator === '') return Array.from(entries.join(''));
  if (take !== 'one') return entries;
  const choice = firstOption(
    text,
    options.map((option) => SIDES.find((side) => side.includes(option)) ?? [option]),
    { question, strictness: 'plain', isClosed: true },
  );
  if (choice?.option !== undefined) return [options[choice.option]];
  // What names an option without choosing it must not pass for that option.
  return entries.length === 1 && options.includes(entries[0]) ? [] : entries;
}

/** Only the final answer counts. */
export function scoreAnswer(question: string, { answer, form }: Solution, response: string, hasSteps: boolean): Score {
  return scoreSymbols(readAnswer(response, question, form, hasSteps), answer);
}

/** Precision and recall are over the symbols that stand in their right place. */
export function scoreSymbols(given: string[], answer: string[]): Score {
  const matches = given.filter((symbol, place) => symbol === answer[place]).length;
  const isReadable = given.length > 0;
  const applies: Record<keyof typeof ERRORS, boolean> = {
    malformed: !isReadable,
    'too-short': isReadable && given.length < answer.length,
    'too-long': given.length > answer.length,
    'wrong-symbol': matches < Math.min(given.length, answer.length),
  };
  const errors = Object.entries(applies).flatMap(([label, holds]) => (holds ? [label] : []));
  return {
    correct: errors.length === 0,
    errors,
    precision: isReadable ? matches / given.length : 0,
    recall: matches / answer.length,
    f1: (2 * matches) / (given.length + answer.length),
  };
}
