import { wordsOf } from '../scoring/words';
import { withInstructions, type AnswerSettings, type Prompt, type PromptSettings, type Task } from '../task';
import { judge, keySpans, type Labelled } from './judge';
import { LETTERS, type Question } from './question-set';
import { candidatesOf, chanceOf, questionText } from './wording';

export const ANSWER_CUE = 'Short answer:';

export function questionPrompt(asked: Question, { layout, instructions }: PromptSettings): Prompt {
  const text = questionText(asked);
  const wording = layout === 'chat' ? { text, replyOpening: ANSWER_CUE } : { text: `${text}\n${ANSWER_CUE}` };
  return withInstructions({ ...wording, stops: ['\n'], endings: ['\n', '.'] }, instructions);
}

/** A set's questions as a task. They have no lengths to set a token limit by, so it is given. */
export function questionTask(
  set: Labelled,
  answerMode: AnswerSettings['answerMode'],
  maxTokens: number,
): Task<Question> {
  return {
    question: ({ question }) => question,
    parts(asked) {
      const { context, choices, answers } = asked;
      const answerClass = (choices ? LETTERS[choices.indexOf(answers[0])] : answers[0]).toLowerCase();
      return { context, keys: keySpans(asked), choices, answers, answerClass, lensAt: 0 };
    },
    form: ({ question }) => wordsOf(question).at(0)?.key ?? '',
    prompt: questionPrompt,
    gold: (asked) => ((answerMode === 'choice' && candidatesOf(asked, set)) || asked.answers)[0],
    tokenLimit: () => maxTokens,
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
