import { groupBy, mean } from '../stats/series';
import { TASKS, type TaskName } from '../tasks/registry';
import type { Result } from '../experiments/results';

/** How the answers of one length go wrong, in the task's own symbols. */
export interface Mistakes {
  length: number;
  n: number;
  /** The mean lengths of the gold answers and of the model's. */
  gold: number;
  given: number;
  wrong: number;
  /** Of the wrong answers. */
  tooShort: number;
  tooLong: number;
  /** By place from the first: how many wrong answers go wrong there first. */
  firstWrong: number[];
}

export function mistakesOf(name: TaskName, results: readonly Result[]): Mistakes[] {
  const byLength = [...groupBy(results, ({ length }) => length)].sort(([a], [b]) => a - b);
  return byLength.map(([length, atLength]) => {
    const aligned = atLength.flatMap((result) => {
      // A saved run's questions are whatever its file says.
      try {
        return [{ ...TASKS[name].align(result, result.response), correct: result.correct }];
      } catch {
        return [];
      }
    });
    const wrong = aligned.filter(({ correct }) => !correct);
    const firstWrong = new Array<number>(1 + Math.max(-1, ...new Set(wrong.map((answer) => answer.firstWrong)))).fill(
      0,
    );
    for (const answer of wrong) firstWrong[answer.firstWrong]++;
    return {
      length,
      n: aligned.length,
      gold: mean(aligned.map(({ gold }) => gold)),
      given: mean(aligned.map(({ given }) => given)),
      wrong: wrong.length,
      tooShort: wrong.filter(({ given, gold }) => given < gold).length,
      tooLong: wrong.filter(({ given, gold }) => given > gold).length,
      firstWrong,
    };
  });
}
