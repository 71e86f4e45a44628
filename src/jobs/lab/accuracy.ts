import { distinctInterval } from '../../stats/intervals';
import { mean } from '../../stats/series';
import type { LabResult } from './examination';

/** With its 95% Wilson interval, which counts a repeated question once. */
export function labAccuracy(results: readonly LabResult[]) {
  const questions = new Set(
    results.map(({ type, context, question, choices }) => [type, context, question, choices].join('\n')),
  );
  const counts = {
    n: results.length,
    distinct: questions.size,
    correct: results.filter(({ correct }) => correct).length,
  };
  return { ...counts, ...distinctInterval(counts), chance: meanChance(results) };
}

/** Undefined where no question has few answers. */
export function meanChance(items: readonly { chance?: number }[]): number | undefined {
  return items.some(({ chance }) => chance !== undefined) ? mean(items.map(({ chance = 0 }) => chance)) : undefined;
}
