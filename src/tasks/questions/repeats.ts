// Questions that a file has more than once, as merged sheets do.
import { groupBy } from '../../stats/series';
import { PATTERNS } from '../scoring/patterns';
import { fits } from '../scoring/stated';
import type { Question } from './question-set';
import { questionText } from './wording';

/** Copies share their answers, so a lone letter keeps its case: "the code of A" is not "the code of a". */
export function repeatKey(asked: Question): string {
  const text = questionText(asked);
  if (fits(PATTERNS.onSpelling, asked.question)) return text;
  return text
    .replace(/\p{L}{2,}/gu, (word) => word.toLowerCase())
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?[.?]$/, '');
}

/** Every copy of a question accepts the answers of them all. */
export function withSharedAnswers(questions: Question[]): Question[] {
  const keys = questions.map(repeatKey);
  const answers = new Map<string, Set<string>>();
  questions.forEach((asked, place) => {
    const shared = answers.get(keys[place]) ?? new Set();
    for (const answer of asked.needsAll ? [] : asked.answers) shared.add(answer);
    answers.set(keys[place], shared);
  });
  return questions.map((asked, place) => {
    const others = [...(answers.get(keys[place]) ?? [])].filter((answer) => asked.choices?.includes(answer) ?? true);
    return asked.needsAll ? asked : { ...asked, answers: [...new Set([...asked.answers, ...others])] };
  });
}

/** The first copy of each question in each cell. */
export function withoutRepeats(questions: Question[]): Question[] {
  const copies = groupBy(questions, (asked) => JSON.stringify([asked.type, asked.length, repeatKey(asked)]));
  return [...copies.values()].map(([first]) => first);
}
