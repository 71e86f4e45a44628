import { SIDES } from '../scoring/mentions';
import { optionsOf, type Labelled } from './judge';
import { LETTERS, type Question } from './question-set';

export const QUESTION_CUE = 'Question: ';

/** A question as the prompt has it, between the instructions and the cue. */
export function questionText({
  context,
  question,
  choices = [],
}: Pick<Question, 'context' | 'question' | 'choices'>): string {
  const options = choices.map((text, place) => `${LETTERS[place]}. ${text}`);
  return [...(context ? [`Context: ${context}`] : []), QUESTION_CUE + question, ...options].join('\n');
}

/** Every name by which a response can be right. */
export function acceptedAnswers(asked: Question, set: Labelled): string[] {
  return asked.needsAll ? asked.answers : optionsOf(asked, set).names[0];
}

/** One name for each answer that a question allows, the right one first; or undefined if it is open. */
export function candidatesOf(asked: Question, set: Labelled): string[] | undefined {
  const { names, areAll } = optionsOf(asked, set);
  // Wrong answers are options only where the prompt itself offers them.
  const areOffered = () => names.every(([name]) => questionText(asked).toLowerCase().includes(name.toLowerCase()));
  if (asked.needsAll || names.length < 2 || !(areAll || areOffered())) return undefined;
  // A yes or a no goes by the words that the question offers.
  const isTrueOrFalse =
    SIDES.includes(names[0]) &&
    ['true', 'false'].every((word) => new RegExp(`\\b${word}\\b`, 'i').test(asked.question));
  return names.map((own) => own[isTrueOrFalse ? 1 : 0]);
}

/** Of a right answer by guessing among the candidates. */
export function chanceOf(asked: Question, set: Labelled): number | undefined {
  const { answers, choices } = asked;
  const candidates = candidatesOf(asked, set);
  if (!candidates) return undefined;
  return choices ? choices.filter((text) => answers.includes(text)).length / choices.length : 1 / candidates.length;
}
