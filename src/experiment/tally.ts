import { halfLength, type HalfLength } from '../stats/half-length';
import { wilsonInterval, type Interval } from '../stats/intervals';
import { groupBy, mean, sum } from '../stats/series';
import { cellKey, type Cell } from '../tasks/grid';
import { TASKS, type TaskName } from '../tasks/registry';
import type { Result } from './results';

/** With its 95% Wilson interval. */
export interface Tally extends Interval {
  n: number;
  /** By another measure than exact match, that measure's sum. */
  correct: number;
  cutOff: number;
  /** The rest are means over the items, and absent where there are none. */
  f1?: number;
  chance?: number;
  rules?: Record<string, number>;
}

/** All that a published table tells of a cell. */
export interface CellCount extends Cell {
  n: number;
  correct: number;
}

/** One model's answers to a test. */
export type Answers = readonly (Result | CellCount)[];

/** One list for each model that took the same test. */
export type AnswersBySeed = readonly Answers[];

/** "exact", "f1", or one of the task's error labels. */
export type Measure = string;
export const EXACT = 'exact';

export function measuresOf(task: TaskName): Measure[] {
  return [EXACT, 'f1', ...Object.keys(TASKS[task].errors)];
}

export const isResult = (answer: Answers[number]): answer is Result => !('n' in answer);

/** From 0 to 1. */
export function valueOf({ correct, f1, errors }: Result, measure: Measure): number {
  return measure === 'f1' ? f1 : Number(measure === EXACT ? correct : errors.includes(measure));
}

export function tally(task: TaskName, answers: Answers, measure: Measure = EXACT): Tally {
  const results = answers.filter(isResult);
  const n = sum(answers.map((answer) => (isResult(answer) ? 1 : answer.n)));
  const correct = sum(answers.map((answer) => (isResult(answer) ? valueOf(answer, measure) : answer.correct)));
  const count = (test: (result: Result) => boolean) => results.filter(test).length;
  const counts = { n, correct, ...wilsonInterval(correct, n), cutOff: count((result) => result.cutOff) };
  if (results.length === 0) return counts;
  const rules = Object.keys(TASKS[task].rules).map((rule) => [
    rule,
    count(({ solvingRules }) => solvingRules.includes(rule)) / n,
  ]);
  return {
    ...counts,
    f1: mean(results.map(({ f1 }) => f1)),
    ...(results[0].chance !== undefined && { chance: mean(results.map(({ chance = 0 }) => chance)) }),
    rules: Object.fromEntries(rules) as Record<string, number>,
  };
}

export function tallyCells<C extends Cell>(
  task: TaskName,
  cells: readonly C[],
  answers: Answers,
  measure?: Measure,
): (C & Tally)[] {
  const byCell = groupBy(answers, cellKey);
  return cells.map((cell) => ({ ...cell, ...tally(task, byCell.get(cellKey(cell)) ?? [], measure) }));
}

/** Further items go to cells near one half, so they would pull any figure over several cells towards it. */
export function evenAnswers(answers: Answers): Answers {
  return answers.filter((answer) => !('further' in answer));
}

/** All types together, shortest first. */
export function tallyLengths(task: TaskName, answers: Answers, measure?: Measure): ({ length: number } & Tally)[] {
  return [...groupBy(evenAnswers(answers), ({ length }) => length)]
    .sort(([a], [b]) => a - b)
    .map(([length, atLength]) => ({ length, ...tally(task, atLength, measure) }));
}

/** For each type that has answers, where its accuracy crosses one half. Seeds share items, so they count as one sample. */
export function halfLengths(task: TaskName, answersBySeed: AnswersBySeed): ({ type: number } & HalfLength)[] {
  const seeds = answersBySeed.length;
  return [...groupBy(answersBySeed.flat(), ({ type }) => type)]
    .sort(([a], [b]) => a - b)
    .map(([type, ofType]) => {
      const points = [...groupBy(ofType, ({ length }) => length)].map(([length, atLength]) => {
        const { n, correct } = tally(task, atLength);
        return { length, n: n / seeds, correct: correct / seeds };
      });
      return { type, ...halfLength(points) };
    });
}
