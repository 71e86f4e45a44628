import { firstOption } from '../scoring/mentions';
import { statedNumber, wholeNumber } from '../scoring/numbers';
import { statedPart } from '../scoring/stated';
import { isRight } from '../scoring/verdict';
import { isContent, wordsOf, type Span, type Word } from '../scoring/words';
import type { Verdict } from '../task';
import type { Question } from './question-set';
import { answerKeyOf, optionsOf, type Labelled } from './wording';

/** What may stand between two words of one name, such as "William H. Macy" or "Marie-Josée". */
const WITHIN_NAME = /^(?:\s+|[-'’])$/;

/**
 * The span never depends on whether the response is right, or else its place would give the label away. It lies in the
 * stated part, and is the number given, or the first option named, or the first content span.
 */
export function judge(asked: Question, set: Labelled, response: string): Verdict {
  const { question, answers, choices } = asked;
  const { text, start } = statedPart(response);
  const { names, areAll } = optionsOf(asked, set);
  const choice = firstOption(text, names, { question, strictness: 'words', isClosed: areAll });
  const isNumeric = !choices && answers.every((answer) => wholeNumber(answer) !== undefined);
  const told = isNumeric ? statedNumber(text, question) : names.length > 1 ? choice : undefined;
  const span = told ?? firstContentSpan(question, text);
  const correct = isRight({ ...answerKeyOf(asked, set), isCased: false }, response);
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
