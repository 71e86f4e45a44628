// The one verdict on a response to a question of a file, a module or a set. formats/lm-eval/scorer.py has the same rules.
import * as z from 'zod';
import { firstOption, letterOf, placesOf, SIDES, type Search } from './mentions';
import { numbersIn, wholeNumber } from './numbers';
import { PATTERNS, WORDS } from './patterns';
import { findPhrase, tokensOf } from './phrases';
import { isWholePhrase } from './sentence';
import { fits, standsAlone, statedPart } from './stated';

/** By "whole", the stated answer must be the right one, no more and no less. By "contains", it need only hold it. */
export const METRICS = ['whole', 'contains'] as const;
export type Metric = (typeof METRICS)[number];

export const answerKeySchema = z.object({
  /** As the prompt has it, with any passage and lettered options. */
  question: z.string(),
  answer: z.string(),
  /** Other responses that are right. */
  accepted: z.array(z.string()).optional(),
  /** Where a response must name all of several answers. */
  needed: z.array(z.string()).optional(),
  options: z.array(z.string()).optional(),
  /** A response that names one of these first is wrong. */
  wrong: z.array(z.string()).optional(),
  /** Without it, "whole". */
  metric: z.enum(METRICS).optional(),
  /** Capitals and every sign are part of the answer. */
  isCased: z.boolean('must be true or false'),
});
export type AnswerKey = z.infer<typeof answerKeySchema>;

/** One for each option, so a question has at most this many. */
export const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'.split('');

const nameOf = (name: string) => letterOf(name) ?? name.trim().toLowerCase();
export const sideOf = (name: string) => SIDES.find((side) => side.includes(nameOf(name)));

/** A question without its passage, and the options that its last lines list as "A. …". */
function partsOf(whole: string): { question: string; choices: string[] } {
  const asked = whole.split('\nQuestion: ').at(-1) ?? '';
  const start = asked.lastIndexOf('\nA. ');
  if (start < 0) return { question: asked, choices: [] };
  const choices = [asked.slice(start + 4)];
  for (const letter of LETTERS.slice(1)) {
    const [last, ...rest] = choices[choices.length - 1].split(`\n${letter}. `);
    if (rest.length === 0) break;
    choices.splice(-1, 1, last, rest.join(`\n${letter}. `));
  }
  return choices.length > 1 ? { question: asked.slice(0, start), choices } : { question: asked, choices: [] };
}

/** An option goes by its letter, and by its text unless that is a letter in use too. */
export function letteredNames(choices: string[]): string[][] {
  const letters = LETTERS.slice(0, choices.length);
  const isLetter = (text: string) => letters.some((letter) => nameOf(letter) === nameOf(text));
  return choices.map((text, place) => (isLetter(text) ? [letters[place]] : [letters[place], text]));
}

/** The names of the right option, and then those of each other one. They follow from the one question, and not from its set. */
function optionsOf(key: AnswerKey, question: string, choices: string[]): { names: string[][]; isClosed: boolean } {
  const { answer, accepted = [], wrong = [], options = [], metric, isCased } = key;
  const right = [answer, ...accepted];
  const isRight = (name: string) => right.map(nameOf).includes(nameOf(name));
  const offersLetters = fits(PATTERNS.lettered, question);
  const isOffered = (letter: string) =>
    [...wrong, answer].map(nameOf).includes(nameOf(letter)) ||
    (offersLetters && fits(`(?<![a-z])${letter} ?[).:] `, question));
  const lettered = choices.length > 0 ? letteredNames(choices) : LETTERS.filter(isOffered).map((letter) => [letter]);
  if (letterOf(answer) && (lettered.length > 1 || accepted.length > 0)) {
    const rightOnes = lettered.filter(([letter]) => isRight(letter));
    return {
      names: [[...right, ...rightOnes.flat()], ...lettered.filter((names) => !rightOnes.includes(names))],
      isClosed: true,
    };
  }
  const side = sideOf(answer);
  if (side && !isCased && [...right, ...wrong].every(sideOf))
    return { names: [side, ...SIDES.filter((other) => other !== side)], isClosed: true };
  const rivals = wrong.filter((name) => !isRight(name)).map((name) => [name]);
  return { names: [right, ...rivals], isClosed: metric === 'contains' && options.length > 0 };
}

/** Where a question asks for capitals, commas or digits, a copy of its own words must not pass. */
function asksSpelling(answer: string, question: string): boolean {
  if (!fits(PATTERNS.onSpelling, question)) return false;
  const value = wholeNumber(answer);
  if (value === undefined) return findPhrase(question, answer, 'words').length > 0;
  return numbersIn(question).some((number) => number.value === value);
}

/** Whether the text names every needed answer, and for a whole answer nothing else. Options may go by their letters. */
function namesAll(text: string, { needed = [], wrong = [] }: AnswerKey, choices: string[], search: Search): boolean {
  const lettered = letteredNames(choices);
  const placesIn = (names: string[]) => names.flatMap((name) => placesOf(text, name, search));
  const found = needed.map((answer) =>
    placesIn(choices.includes(answer) ? lettered[choices.indexOf(answer)] : [answer]),
  );
  const rivals = [...wrong, ...lettered.filter((_, place) => !needed.includes(choices[place])).flat()];
  if (found.some(({ length }) => length === 0) || placesIn(rivals).length > 0) return false;
  if (search.strictness === 'words' || search.isClosed) return true;

  const spans = found.flat();
  const list = { start: Math.min(...spans.map(({ start }) => start)), end: Math.max(...spans.map(({ end }) => end)) };
  const others = tokensOf(text, false, PATTERNS.tokenInList).filter(
    (token) => token.isWord && !spans.some(({ start, end }) => token.start < end && token.end > start),
  );
  const inList = others.filter(({ start }) => start > list.start && start < list.end).map(({ key }) => key);
  if (inList.includes('or')) return false;
  if (needed.every((answer) => wholeNumber(answer) !== undefined))
    return standsAlone(text, [list]) && !others.some(({ key }) => /^-?\d/.test(key));
  const joins = ['and', ...WORDS.articles, ...WORDS.prepositions];
  return inList.every((word) => joins.includes(word)) && isWholePhrase(text, list, needed[0], search.question);
}

export function isRight(key: AnswerKey, response: string): boolean {
  const { answer, needed, metric, isCased } = key;
  if (response.trim() === answer) return true;
  const { text } = statedPart(response, answer.includes('\n'));
  const { question, choices } = partsOf(key.question);
  const { names, isClosed } = optionsOf(key, question, choices);
  const mindsDigits = metric !== 'contains' && !isClosed && asksSpelling(answer, question);
  const isExact = (isCased && !isClosed) || mindsDigits;
  const strictness = metric === 'contains' ? 'words' : isExact ? 'exact' : 'plain';
  if (needed) return namesAll(text, key, choices, { question, strictness, isClosed: choices.length > 0 });
  return firstOption(text, names, { question, strictness, isClosed, mindsDigits })?.option === 0;
}
