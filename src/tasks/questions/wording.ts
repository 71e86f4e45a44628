// A question's text, its options and its answer key, which are the same in Run, in Probes and in `score`.
import { letterOf, SIDES } from '../scoring/mentions';
import { letteredNames, LETTERS, sideOf, type AnswerKey } from '../scoring/verdict';
import type { Question, QuestionSet } from './question-set';

export type Labelled = Pick<QuestionSet, 'labels' | 'spellings'>;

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

/** A blank line ends an answer of several lines, so none is left inside one. */
export const inLines = (answer: string) =>
  answer
    .replace(/[^\S\n]+/g, ' ')
    .replace(/\s*\n\s*/g, '\n')
    .trim();

const keyOf = (name: string) => letterOf(name) ?? name.trim().toLowerCase();

/** The names of the right option, and then those of each other one. `areAll` if there are no others. */
export function optionsOf(asked: Question, { labels = [], spellings = {} }: Labelled) {
  const { answers, choices, wrongAnswers = [] } = asked;
  if (choices) {
    const lettered = letteredNames(choices);
    const right = lettered.filter((_, place) => answers.includes(choices[place]));
    return { names: [right.flat(), ...lettered.filter((names) => !right.includes(names))], areAll: true };
  }
  const side = sideOf(answers[0]);
  if (side && [...answers, ...wrongAnswers, ...labels].every(sideOf))
    return { names: [side, ...SIDES.filter((other) => other !== side)], areAll: true };
  const namesOf = (name: string) => [name, ...(Object.hasOwn(spellings, name) ? spellings[name] : [])];
  const rivals = [...wrongAnswers, ...labels].filter((name) => !answers.map(keyOf).includes(keyOf(name)));
  const distinct = [...new Map(rivals.map((name) => [keyOf(name), name])).values()];
  return { names: [answers.flatMap(namesOf), ...distinct.map(namesOf)], areAll: labels.length > 0 };
}

/** Every name by which a response can be right. */
export function acceptedAnswers(asked: Question, set: Labelled): string[] {
  return asked.needsAll ? asked.answers : optionsOf(asked, set).names[0];
}

/** Only the public sets' verdicts use their labels. A file's labels are guessed, from whichever rows are at hand. */
export function answerKeyOf(asked: Question, set: Labelled): Omit<AnswerKey, 'isCased'> {
  const { context, choices, needsAll, metric } = asked;
  const labelled = metric === 'contains' ? set : {};
  const [right, ...rivals] = optionsOf(asked, labelled).names;
  const answers = asked.answers.map(inLines);
  const wrong = choices || SIDES.includes(right) ? [] : rivals.flat();
  const common = {
    question: context ? questionText(asked) : questionText(asked).slice(QUESTION_CUE.length),
    ...(wrong.length > 0 && { wrong }),
    ...(metric === 'contains' && { metric }),
  };
  if (needsAll && answers.length > 1) return { ...common, answer: answers.join(', '), needed: answers };
  const answer = choices ? LETTERS[choices.indexOf(asked.answers[0])] : answers[0];
  const accepted = (needsAll ? answers : right.map(inLines)).filter((name) => name !== answer);
  const options = choices ? LETTERS.slice(0, choices.length) : labelled.labels;
  return { ...common, answer, ...(accepted.length > 0 && { accepted }), ...(options && { options }) };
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
  return names.map((spellings) => spellings[isTrueOrFalse ? 1 : 0]);
}

/** Of a right answer by guessing among the candidates. */
export function chanceOf(asked: Question, set: Labelled): number | undefined {
  const { answers, choices } = asked;
  const candidates = candidatesOf(asked, set);
  if (!candidates) return undefined;
  return choices ? choices.filter((text) => answers.includes(text)).length / choices.length : 1 / candidates.length;
}
