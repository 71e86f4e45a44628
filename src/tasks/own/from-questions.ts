import { counted } from '../../text/units';
import type { QuestionSet } from '../questions/question-set';
import { answerKeyOf } from '../questions/wording';
import { withoutRepeats, withSharedAnswers } from '../questions/repeats';
import { bandsOf } from './bands';
import { assemble } from './assemble';
import type { OwnTask } from './outline';

/** Throws unless every question has a length. Those with no type share one. */
export function taskOfQuestions({ name, questions }: Pick<QuestionSet, 'name' | 'questions'>): OwnTask {
  const lacking = questions.filter(({ length }) => length === undefined);
  if (lacking.length === questions.length)
    throw new Error(
      'A task needs a length for each question. Add a column named "length" that holds numbers, and one named "type".',
    );
  if (lacking.length > 0)
    throw new Error(
      `It has no length for ${counted(lacking.length, 'question')}, such as ${JSON.stringify(lacking[0].question.slice(0, 60))}.`,
    );
  const untyped = questions.some(({ type }) => type) ? 'Other' : 'All';
  const typeNames = [...new Set(questions.map(({ type = untyped }) => type))].sort((a, b) =>
    a.localeCompare(b, 'en', { numeric: true }),
  );
  const bands = bandsOf(questions.map(({ length = 0 }) => length));
  const banded = questions.map((asked) => ({ ...asked, length: bands.get(asked.length ?? 0) }));
  const drawn = withoutRepeats(withSharedAnswers(banded)).map((question) => ({
    type: 1 + typeNames.indexOf(question.type ?? untyped),
    length: question.length ?? 0,
    ...answerKeyOf(question, {}),
  }));
  return assemble({ title: name, source: 'question file', instructions: '', typeNames }, drawn);
}
