import { wordsOf } from '../scoring/words';
import {
  answerEnd,
  roomFor,
  withInstructions,
  type AnswerSettings,
  type Prompt,
  type PromptSettings,
  type Task,
} from '../task';
import { judge } from './judge';
import { LETTERS } from '../scoring/verdict';
import type { Question, QuestionSet } from './question-set';
import { answerKeyOf, candidatesOf, chanceOf, questionText } from './wording';
import { keySpans } from '../scoring/phrases';

export const ANSWER_CUE = 'Short answer:';

export function questionPrompt(asked: Question, { layout, instructions }: PromptSettings, end = '\n'): Prompt {
  const text = questionText(asked);
  const wording = layout === 'chat' ? { text, replyOpening: ANSWER_CUE } : { text: `${text}\n${ANSWER_CUE}` };
  return withInstructions({ ...wording, stops: [end], endings: ['\n', '.'] }, instructions);
}

/** A set's questions as a task. An answer gets `maxTokens`, or more where the whole of a longer one is wanted. */
export function questionTask(
  set: QuestionSet,
  answerMode: AnswerSettings['answerMode'],
  maxTokens: number,
): Task<Question> {
  const end = answerEnd(set.questions.some(({ answers, choices }) => !choices && answers[0].includes('\n')));
  return {
    question: ({ question }) => question,
    parts(asked) {
      const { context, choices, answers } = asked;
      const answerClass = (choices ? LETTERS[choices.indexOf(answers[0])] : answers[0]).toLowerCase();
      return { context, keys: keySpans(asked), choices, answers, answerClass, lensAt: 0 };
    },
    form: ({ question }) => wordsOf(question).at(0)?.key ?? '',
    prompt: (asked, settings) => questionPrompt(asked, settings, end),
    gold: (asked) => ((answerMode === 'choice' && candidatesOf(asked, set)) || asked.answers)[0],
    tokenLimit(asked) {
      const { answer, metric } = answerKeyOf(asked, set);
      return metric === 'contains' ? maxTokens : Math.max(maxTokens, roomFor([answer]));
    },
    grammar: () => undefined,
    candidates(asked) {
      const named = candidatesOf(asked, set);
      // Sorted, so that a tie does not go to the right one.
      return named && (asked.choices ? LETTERS.slice(0, asked.choices.length) : named.toSorted());
    },
    guessingChance: (asked) => chanceOf(asked, set),
    judge: (asked, response) => judge(asked, set, response),
  };
}
