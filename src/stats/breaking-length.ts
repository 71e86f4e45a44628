import { halfLength, type HalfLength, type Point } from './half-length';
import { sum } from './series';
import { ALPHA, guessingTail } from './significance';

/** A half length that is measured from chance. */
export interface BreakingLength extends HalfLength {
  /** Whether nothing shows that the model does better than guess. It then has no length. */
  isAtChance: boolean;
}

/** Whether the shortest or the longest few lengths together beat guessing, allowing for how many such runs there are. */
export function beatsChance(points: readonly Point[]): boolean {
  const runs = points.flatMap((_, place) => [points.slice(0, place + 1), points.slice(place)]);
  return runs.some((run) => {
    const n = sum(run.map((point) => point.n));
    const chance = sum(run.map((point) => point.n * (point.chance ?? 0))) / n;
    const correct = Math.round(sum(run.map((point) => point.correct)));
    return guessingTail(Math.min(correct, Math.round(n)), Math.round(n), chance) < ALPHA / runs.length;
  });
}

export function breakingLength(given: readonly Point[]): BreakingLength {
  const all = given.toSorted((a, b) => a.length - b.length);
  // A question with one possible answer tells nothing.
  const points = all.filter(({ chance = 0 }) => chance < 1);
  if (beatsChance(points)) return { ...halfLength(points), isAtChance: false };
  const tested: HalfLength['tested'] = [all[0].length, all[all.length - 1].length];
  return { fallsTowards: 'longer', length: null, low: null, high: null, tested, isAtChance: true };
}
