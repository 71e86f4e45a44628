import { firstOption, letterOf } from '../scoring/mentions';
import { statedNumber, wholeNumber } from '../scoring/numbers';
import { statedPart } from '../scoring/stated';
import { findPhrase, isContent, wordsOf, type Span, type Word } from '../scoring/words';
import type { Question, QuestionSet } from './question-set';

export interface Verdict {
  correct: boolean;
  /** The exact answer in the response, if it has any words. */
  span: Span | undefined;
}

type Labelled = Pick<QuestionSet, 'labels' | 'spellings'>;

/** What may stand between two words of one name, such as "William H. Macy" or "Marie-Josée". */
const WITHIN_NAME = /^(?:\s+|[-'’])$/;

const [YES, NO] = [
  ['yes', 'true'],
  ['no', 'false'],
];

/** The names of the right option, and then those of each other one. */
function optionsOf({ answers, wrongAnswers = [] }: Question, { labels = [], spellings = {} }: Labelled) {
  const keyOf = (name: string) => letterOf(name) ?? name.trim().toLowerCase();
  const sideOf = (name: string) => [YES, NO].find((side) => side.includes(keyOf(name)));
  const side = sideOf(answers[0]);
  if (side && [...answers, ...wrongAnswers, ...labels].every(sideOf))
    return { options: [side, side === YES ? NO : YES], areAll: true };
  const namesOf = (name: string) => [name, ...(Object.hasOwn(spellings, name) ? spellings[name] : [])];
  const rivals = [...wrongAnswers, ...labels].filter((name) => !answers.map(keyOf).includes(keyOf(name)));
  const distinct = [...new Map(rivals.map((name) => [keyOf(name), name])).values()];
  return { options: [answers.flatMap(namesOf), ...distinct.map(namesOf)], areAll: labels.length > 0 };
}

/**
 * The span never depends on whether the response is right, or else its place would give the label away. It lies in the
 * stated part, and is the number given, or the first option named, or the first content span.
 */
export function judge(asked: Question, set: Labelled, response: string): Verdict {
  const { question, answers } = asked;
  const { text, start } = statedPart(response);
  const { options, areAll } = optionsOf(asked, set);
  const isLettered = options.length > 1 && options.flat().every(letterOf);
  const choice = firstOption(text, options, { question, isLettered }, areAll);
  const isNumeric = answers.every((answer) => wholeNumber(answer) !== undefined);
  const told = isNumeric ? statedNumber(text, question) : options.length > 1 ? choice : undefined;
  const span = told ?? firstContentSpan(question, text);
  return { correct: choice?.option === 0, span: span && { start: start + span.start, end: start + span.end } };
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
