import { counted } from '../../text/units';
import { acceptedAnswers, questionText, QUESTION_CUE } from '../questions/wording';
import { LETTERS, type Question, type QuestionSet } from '../questions/question-set';
import { assemble } from './assemble';
import type { Asked, OwnTask } from './outline';

const inOneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

function askedOf(own: Question): Asked {
  const { context, choices, needsAll } = own;
  const answers = own.answers.map(inOneLine);
  const question = context ? questionText(own) : questionText(own).slice(QUESTION_CUE.length);
  if (needsAll && answers.length > 1) return { question, answer: answers.join(', '), needed: answers };
  const answer = choices ? LETTERS[choices.indexOf(own.answers[0])] : answers[0];
  const accepted = acceptedAnswers(own, {})
    .map(inOneLine)
    .filter((name) => name !== answer);
  return {
    question,
    answer,
    ...(accepted.length > 0 && { accepted }),
    ...(choices && { options: LETTERS.slice(0, choices.length) }),
  };
}

/** Throws unless every question has a length. Those with no type share one. */
export function taskOfQuestions({ name, questions }: Pick<QuestionSet, 'name' | 'questions'>): OwnTask {
  const lacking = questions.filter(({ length }) => length === undefined);
  if (lacking.length === questions.length)
    throw new Error('A task needs a length for each question. Add a column named "length", and one named "type".');
  if (lacking.length > 0)
    throw new Error(
      `It has no length for ${counted(lacking.length, 'question')}, such as ${JSON.stringify(lacking[0].question.slice(0, 60))}.`,
    );
  const untyped = questions.some(({ type }) => type) ? 'Other' : 'All';
  const typeNames = [...new Set(questions.map(({ type = untyped }) => type))].sort((a, b) =>
    a.localeCompare(b, 'en', { numeric: true }),
  );
  const drawn = questions.map((own) => ({
    type: 1 + typeNames.indexOf(own.type ?? untyped),
    length: own.length ?? 0,
    ...askedOf(own),
  }));
  return assemble({ title: name, source: 'question file', instructions: '', typeNames }, drawn);
}
