import { breakingLength, type BreakingLength } from '../stats/breaking-length';
import type { Point } from '../stats/crossing';
import { groupBy, mean, sum } from '../stats/series';
import { TASKS, type TaskName } from '../tasks/registry';
import type { Result } from '../experiments/results';
import { isResult, tally, type Answers, type AnswersBySeed } from './tally';

/** Fewer do not show how alike a haystack's answers are. They are then taken to be wholly alike. */
const ENOUGH_HAYSTACKS = 5;

const byLength = <Answer extends { length: number }>(answers: readonly Answer[]) =>
  groupBy(answers, ({ length }) => length);
const accuracyOf = (results: readonly Result[]) => mean(results.map(({ correct }) => Number(correct)));

/** How many times the evidence is overcounted, if lengths that share their haystacks pass for independent. */
function designEffect(results: readonly Result[]): number {
  const accuracies = new Map([...byLength(results)].map(([length, atLength]) => [length, accuracyOf(atLength)]));
  const residuals = [...groupBy(results, ({ base }) => base).values()].map((ofHaystack) =>
    [...byLength(ofHaystack)].map(([length, atLength]) => accuracyOf(atLength) - (accuracies.get(length) ?? 0)),
  );
  if (residuals.length < ENOUGH_HAYSTACKS) return mean(residuals.map((ofHaystack) => ofHaystack.length));
  const together = sum(residuals.map((ofHaystack) => sum(ofHaystack) ** 2));
  const apart = sum(residuals.flat().map((residual) => residual ** 2));
  return together > apart ? together / apart : 1;
}

/** Accuracy on the different questions of each length, shortest first. */
export function pointsOf(task: TaskName, answers: Answers): Point[] {
  const effect = TASKS[task].isInTokens ? designEffect(answers.filter(isResult)) : 1;
  return [...byLength(answers)]
    .sort(([a], [b]) => a - b)
    .map(([length, atLength]) => {
      const { n, distinct, correct, chance } = tally(task, atLength);
      const evidence = distinct / effect;
      return { length, n: evidence, correct: (correct * evidence) / n, chance };
    });
}

/** For each type that has answers. */
export function breakingLengths(task: TaskName, answersBySeed: AnswersBySeed): ({ type: number } & BreakingLength)[] {
  return [...groupBy(answersBySeed.flat(), ({ type }) => type)]
    .sort(([a], [b]) => a - b)
    .map(([type, ofType]) => ({ type, ...breakingLength(pointsOf(task, ofType)) }));
}
