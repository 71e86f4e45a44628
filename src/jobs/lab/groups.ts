import { groupBy } from '../../stats/series';
import type { Question } from '../../tasks/questions/question-set';

/** What a fifth of a set shares, such as one question over many contexts, could not be kept in one fold of five. */
const isTooCommon = (count: number, setSize: number) => count > Math.max(4, setSize / 5);

/** For each question, what it may have in common with others, of its own set or another. */
export function kinships(set: string, questions: Question[]): string[][] {
  const plain = (text: string) => text.toLowerCase().replace(/\s+/g, ' ');
  const guessed = questions.map(({ question, context, answers, wrongAnswers, group }) => [
    `question ${plain(question)}`,
    ...(context && !group ? [`context ${plain(context)}`] : []),
    // Twin sentences differ in a word, and swap their two options.
    ...(wrongAnswers?.length === 1 && !group ? [`options ${plain([answers[0], ...wrongAnswers].sort().join())}`] : []),
  ]);
  const sharers = groupBy(guessed.flat(), (key) => key);
  return questions.map(({ question, context = '', choices = [], group }, index) => [
    `whole ${plain(context)}\n${plain([question, ...choices].join('\n'))}`,
    ...(group ? [`group ${set} ${group}`] : []),
    ...guessed[index].filter((key) => !isTooCommon(sharers.get(key)?.length ?? 0, questions.length)),
  ]);
}

/** Items that share any key, directly or through others, get one group. */
export function linkedGroups(keysOfItems: string[][]): string[] {
  const parents = [...keysOfItems.keys()];
  const rootOf = (item: number): number => {
    while (parents[item] !== item) item = parents[item] = parents[parents[item]];
    return item;
  };
  const lastWith = new Map<string, number>();
  keysOfItems.forEach((keys, item) => {
    for (const key of keys) {
      const roots = [rootOf(item), rootOf(lastWith.get(key) ?? item)];
      parents[Math.max(...roots)] = Math.min(...roots);
      lastWith.set(key, item);
    }
  });
  return parents.map((_, item) => `g${rootOf(item)}`);
}
