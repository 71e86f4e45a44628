// Questions that a file has more than once, as merged sheets do.
import { groupBy } from '../../stats/series';
import { PATTERNS } from '../scoring/patterns';
import { fits } from '../scoring/stated';
import type { Question } from './question-set';
import { questionText } from './wording';

/** In quotes, spaces and capitals are what is asked about. */
const QUOTED = /("[^"\n]*"|“[^”\n]*”|`[^`\n]*`|(?<!\p{L})'[^'\n]*'(?!\p{L}))/u;
const ORDINARY_WORD = /^(\p{Lu}?\p{Ll}+|\p{Lu}+)$/u;

/** Copies share their answers, so a lone letter and a code such as "YWJj" keep their case. */
export function repeatKey(asked: Question): string {
  const text = questionText(asked);
  if (fits(PATTERNS.onSpelling, asked.question)) return text;
  const evened = (part: string) =>
    part
      .replace(/\p{L}{2,}/gu, (word) => (ORDINARY_WORD.test(word) ? word.toLowerCase() : word))
      .replace(/[^\S\n]+/g, ' ');
  return text
    .split(QUOTED)
    .map((part, place) => (place % 2 === 0 ? evened(part) : part))
    .join('')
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
