import { wilsonInterval, type Interval } from '../stats/intervals';
import { groupBy, mean } from '../stats/series';
import { cellKey, type Cell } from '../tasks/grid';
import { TASKS, type TaskName } from '../tasks/registry';
import type { Result } from './results';

/** With its 95% Wilson interval. */
export interface Tally extends Interval {
  n: number;
  correct: number;
  cutOff: number;
  /** The rest are means over the items, and absent where there are none. */
  f1?: number;
  chance?: number;
  rules?: Record<string, number>;
}

/** One list for each model that took the same test. */
export type ResultsBySeed = readonly (readonly Result[])[];

export function tally(task: TaskName, results: readonly Result[]): Tally {
  const n = results.length;
  const count = (test: (result: Result) => boolean) => results.filter(test).length;
  const correct = count((result) => result.correct);
  const counts = { n, correct, ...wilsonInterval(correct, n), cutOff: count((result) => result.cutOff) };
  if (n === 0) return counts;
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
  results: readonly Result[],
): (C & Tally)[] {
  const byCell = groupBy(results, cellKey);
  return cells.map((cell) => ({ ...cell, ...tally(task, byCell.get(cellKey(cell)) ?? []) }));
}

/** All types together, shortest first. */
export function tallyLengths(task: TaskName, results: readonly Result[]): ({ length: number } & Tally)[] {
  return [...groupBy(results, ({ length }) => length)]
    .sort(([a], [b]) => a - b)
    .map(([length, atLength]) => ({ length, ...tally(task, atLength) }));
}
