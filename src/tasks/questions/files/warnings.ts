import { ENCODINGS } from '../../../text/encodings';
import { counted } from '../../../text/units';
import { letterOf } from '../../scoring/mentions';
import { PATTERNS } from '../../scoring/patterns';
import { fits } from '../../scoring/stated';
import type { Question } from '../question-set';
import type { Table } from './table';

/** A doubt about a file that reads. `setting` is what would settle it. */
export interface Warning {
  text: string;
  setting?: 'encoding' | 'answerKey' | 'lists' | 'answers' | 'choices' | 'context';
}

const LONG_ANSWER = { words: 12, characters: 100 };
const MIN_FOR_A_PATTERN = 8;

/** Prose, and no list of moves or numbers. */
const isLong = (answer: string) =>
  /\b(the|is|of|it)\b/i.test(answer) &&
  (answer.length > LONG_ANSWER.characters || answer.split(/\s+/).length > LONG_ANSWER.words);
const offersLetters = ({ question, context = '' }: Question) => fits(PATTERNS.lettered, `${context} ${question}`);

export function warningsOf(questions: Question[], { encoding = 'utf-8', columns }: Table): Warning[] {
  const { length: total } = questions;
  const count = (test: (question: Question) => boolean) => questions.filter(test).length;
  const ofAll = (some: number) => `${some.toLocaleString('en')} of ${counted(total, 'question')}`;
  const warnings: Warning[] = [];

  if (count(({ question, answers }) => `${question}${answers.join()}`.includes('\uFFFD')) > 0) {
    warnings.push({ text: `Some of its characters cannot be read as ${encoding}.`, setting: 'encoding' });
  } else if (!encoding.startsWith('utf-')) {
    const name = Object.entries(ENCODINGS).find(([label]) => label === encoding)?.[1] ?? 'text';
    warnings.push({ text: `It is read as ${name} (${encoding}). Check its letters.`, setting: 'encoding' });
  }
  const long = count(({ answers, choices }) => !choices && answers.every(isLong));
  if (5 * long > total) {
    const text = `The answers to ${ofAll(long)} are long sentences or paragraphs. A response must repeat one word for word, so nearly all will be marked wrong.`;
    warnings.push({ text, setting: 'answers' });
  }
  const blind = count((question) => !question.choices && question.answers.every(letterOf) && !offersLetters(question));
  if (2 * blind > total)
    warnings.push({
      text: `The answers to ${ofAll(blind)} are letters, and no options are shown.`,
      setting: 'choices',
    });
  const isClassNumber = ({ answers, choices }: Question) => !choices && /^\d$/.test(answers.join());
  if (total > 0 && columns.includes('label') && count(isClassNumber) === total)
    warnings.push({
      text: 'The answers look like the numbers of classes. A model that says "yes" for 1 will be marked wrong.',
      setting: 'answers',
    });
  if (total >= MIN_FOR_A_PATTERN && count(({ answers }) => answers.join() === questions[0].answers.join()) === total)
    warnings.push({ text: 'Every question has the same answer.', setting: 'answers' });
  const bare = count(({ context }) => !context);
  if (bare > 0 && bare < total)
    warnings.push({ text: `There is no context for ${ofAll(bare)}. If rows share one, give it in each.` });
  const unmeasured = count(({ length }) => length === undefined);
  if (unmeasured > 0 && unmeasured < total)
    warnings.push({
      text: `There is no length for ${ofAll(unmeasured)}, so figures count each question’s words instead.`,
    });
  return warnings;
}
