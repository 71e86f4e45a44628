import type { Score } from '../task';
import type { Family, Solution } from './family';

export const ERRORS = {
  malformed: 'No answer can be read',
  'too-short': 'It has fewer symbols than the answer',
  'too-long': 'It has more symbols than the answer',
  'wrong-symbol': 'A symbol is not the one that belongs there',
};

const MAX_QUESTION_CHARACTERS = 20_000;

/** Solves a question as a person may have typed it. */
export function solveQuestion(family: Family, text: string): Solution {
  if (text.length > MAX_QUESTION_CHARACTERS) {
    throw new Error(`A question may have at most ${MAX_QUESTION_CHARACTERS.toLocaleString('en')} characters.`);
  }
  const question = text.trim().toLowerCase().replace(/\s+/g, ' ');
  if (!family.syntax.test(question)) {
    throw new Error(`${JSON.stringify(text.slice(0, 80))} is not a question of the ${family.title} task.`);
  }
  return family.solve(question);
}

/** The symbols after the last "answer:", on its line. Case, quotes, commas and a full stop do not matter. */
function readAnswer(response: string, { options, separator, take }: Solution['form'], hasSteps: boolean): string[] {
  const parts = response.toLowerCase().split(/answer(?:\**:| is)/);
  if (hasSteps && parts.length === 1) return [];
  const [line] = parts[parts.length - 1].trim().split('\n');
  const words = line.split(/[\s,.;:*`"'“”‘’]+/).filter(Boolean);
  if (separator === '') return Array.from(words.join(''));
  const named = new Set(words.filter((word) => options.includes(word)));
  // One answer may come in a sentence, as long as no other does.
  return take === 'one' && named.size === 1 ? [...named] : words;
}

/** Only the final answer counts. Precision and recall are over the symbols that stand in their right place. */
export function scoreAnswer({ answer, form }: Solution, response: string, hasSteps: boolean): Score {
  const given = readAnswer(response, form, hasSteps);
  const matches = given.filter((symbol, place) => symbol === answer[place]).length;
  const isReadable = given.length > 0;
  const applies: Record<keyof typeof ERRORS, boolean> = {
    malformed: !isReadable,
    'too-short': isReadable && given.length < answer.length,
    'too-long': given.length > answer.length,
    'wrong-symbol': matches < Math.min(given.length, answer.length),
  };
  const errors = Object.entries(applies).flatMap(([label, holds]) => (holds ? [label] : []));
  return {
    correct: errors.length === 0,
    errors,
    precision: isReadable ? matches / given.length : 0,
    recall: matches / answer.length,
    f1: (2 * matches) / (given.length + answer.length),
  };
}
