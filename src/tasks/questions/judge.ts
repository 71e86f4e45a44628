import { firstOption, isNamed, letterOf, SIDES } from '../scoring/mentions';
import { statedNumber, wholeNumber } from '../scoring/numbers';
import { statedPart } from '../scoring/stated';
import { findPhrase, isContent, wordsOf, type Span, type Word } from '../scoring/words';
import type { Verdict } from '../task';
import { LETTERS, type Question, type QuestionSet } from './question-set';

export type Labelled = Pick<QuestionSet, 'labels' | 'spellings'>;

/** What may stand between two words of one name, such as "William H. Macy" or "Marie-Josée". */
const WITHIN_NAME = /^(?:\s+|[-'’])$/;

const [YES, NO] = SIDES;

const keyOf = (name: string) => letterOf(name) ?? name.trim().toLowerCase();
const sideOf = (name: string) => SIDES.find((side) => side.includes(keyOf(name)));

export interface Options {
  /** The names of the right option, and then those of each other one. */
  names: string[][];
  /** Whether there are no others. */
  areAll: boolean;
}

/** An option goes by its letter, and by its text unless that is a letter in use too. */
function letteredOptions({ answers }: Question, choices: string[]): Options {
  const letters = LETTERS.slice(0, choices.length);
  const namesOf = (text: string, place: number) =>
    letters.some((letter) => keyOf(letter) === keyOf(text)) ? [letters[place]] : [letters[place], text];
  const right = choices.flatMap((text, place) => (answers.includes(text) ? namesOf(text, place) : []));
  const others = choices.flatMap((text, place) => (answers.includes(text) ? [] : [namesOf(text, place)]));
  return { names: [right, ...others], areAll: true };
}

export function optionsOf(asked: Question, { labels = [], spellings = {} }: Labelled): Options {
  const { answers, choices, wrongAnswers = [] } = asked;
  if (choices) return letteredOptions(asked, choices);
  const side = sideOf(answers[0]);
  if (side && [...answers, ...wrongAnswers, ...labels].every(sideOf))
    return { names: [side, side === YES ? NO : YES], areAll: true };
  const namesOf = (name: string) => [name, ...(Object.hasOwn(spellings, name) ? spellings[name] : [])];
  const rivals = [...wrongAnswers, ...labels].filter((name) => !answers.map(keyOf).includes(keyOf(name)));
  const distinct = [...new Map(rivals.map((name) => [keyOf(name), name])).values()];
  return { names: [answers.flatMap(namesOf), ...distinct.map(namesOf)], areAll: labels.length > 0 };
}

/** Whether the text names every answer and no wrong one. With options, each may go by its letter. */
function namesAll(text: string, asked: Question, [, ...rivals]: string[][]): boolean {
  const { answers, choices = [] } = asked;
  const isGiven = (names: string[]) => names.some((name) => isNamed(text, name));
  const namesOf = (answer: string) => [answer, ...LETTERS.filter((_, place) => choices[place] === answer)];
  return answers.map(namesOf).every(isGiven) && !rivals.some(isGiven);
}

/**
 * The span never depends on whether the response is right, or else its place would give the label away. It lies in the
 * stated part, and is the number given, or the first option named, or the first content span.
 */
export function judge(asked: Question, set: Labelled, response: string): Verdict {
  const { question, answers, choices, needsAll } = asked;
  const { text, start } = statedPart(response);
  const { names, areAll } = optionsOf(asked, set);
  const choice = firstOption(text, names, question, areAll);
  const isNumeric = !choices && answers.every((answer) => wholeNumber(answer) !== undefined);
  const told = isNumeric ? statedNumber(text, question) : names.length > 1 ? choice : undefined;
  const span = told ?? firstContentSpan(question, text);
  const correct = needsAll && answers.length > 1 ? namesAll(text, asked, names) : choice?.option === 0;
  return { correct, span: span && { start: start + span.start, end: start + span.end } };
}

/** The first run of content words that do not repeat the question. */
function firstContentSpan(question: string, response: string): Span | undefined {
  const words = wordsOf(response);
  const asked = new Set(wordsOf(question).map(({ key }) => key));
  const isNew = (word: Word) => isContent(word) && !asked.has(word.key);
  const first = words.find(isNew) ?? words.find(isContent) ?? words.at(0);
  if (!first) return undefined;

  let last = first;
  for (const word of words.slice(words.indexOf(first) + 1)) {
    const gap = response.slice(last.end, word.start);
    const isInitial = ({ start, end }: Word) => /^\p{Lu}$/u.test(response.slice(start, end));
    const isJoined = gap === '' || WITHIN_NAME.test(gap) || (isInitial(last) && gap.trim() === '.');
    if (!isJoined || !(isContent(word) || isInitial(word))) break;
    last = word;
  }
  return { start: first.start, end: last.end };
}

/** The exact question tokens: the spans given, or else the content words. */
export function keySpans({ question, spans }: Pick<Question, 'question' | 'spans'>): Span[] {
  return spans ? spans.flatMap((span) => findPhrase(question, span)) : wordsOf(question).filter(isContent);
}
