import { SLIGHT, Z_95, type Interval } from './intervals';
import { integers, sum } from './series';

export const ALPHA = 0.05;

const logFactorials = [0];

function logChoose(n: number, k: number): number {
  for (let i = logFactorials.length; i <= n; i++) logFactorials.push(logFactorials[i - 1] + Math.log(i));
  return logFactorials[n] - logFactorials[k] - logFactorials[n - k];
}

/** The exact two-sided p-value of pairs that differ, one way or the other. On right and wrong it is McNemar's test. */
export function signTest(wins: number, losses: number): number {
  const n = wins + losses;
  const tail = sum(integers(0, Math.min(wins, losses)).map((k) => Math.exp(logChoose(n, k) - n * Math.LN2)));
  return Math.min(1, 2 * tail);
}

/** The chance of that many right or more, by guessing. */
export function guessingTail(correct: number, n: number, chance: number): number {
  if (chance === 0) return Number(correct === 0);
  const logChance = (k: number) => logChoose(n, k) + k * Math.log(chance) + (n - k) * Math.log(1 - chance);
  return sum(integers(correct, n).map((k) => Math.exp(logChance(k))));
}

/** The normal quantile with that much above it, to 5e-4 (Abramowitz and Stegun, 26.2.23). */
function upperQuantile(tail: number): number {
  const t = Math.sqrt(-2 * Math.log(tail));
  return t - (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
}

/** Whether an estimate is above a level, with its 95% interval widened for being one of that many (Bonferroni). */
export function isClearlyAbove({ score, low }: { score: number; low: number }, level: number, among: number): boolean {
  return score - ((score - low) * upperQuantile(ALPHA / 2 / among)) / Z_95 > level;
}

/** Fisher's exact two-sided p-value for two separate samples. */
export function fisherTest(a: { n: number; correct: number }, b: { n: number; correct: number }): number {
  const both = a.correct + b.correct;
  const chance = (inA: number) =>
    Math.exp(logChoose(a.n, inA) + logChoose(b.n, both - inA) - logChoose(a.n + b.n, both));
  // Tables that tie with the observed one must count, whatever the rounding.
  const observed = chance(a.correct) * (1 + 1e-7);
  const chances = integers(Math.max(0, both - b.n), Math.min(a.n, both)).map(chance);
  return Math.min(1, sum(chances.filter((other) => other <= observed)));
}

/** Holm's adjusted p-values: the chance of any false finding among them all is held to the level that they are read at. */
export function holm(values: readonly number[]): number[] {
  const adjusted = [...values];
  let floor = 0;
  [...values.keys()]
    .sort((a, b) => values[a] - values[b])
    .forEach(
      (index, rank) => (adjusted[index] = floor = Math.max(floor, Math.min(1, (values.length - rank) * values[index]))),
    );
  return adjusted;
}

/** Whether a difference, by its test and its interval, may be none and may be large. */
export const isUndecided = (p: number, { low, high }: Interval) => p >= ALPHA && Math.max(-low, high) > SLIGHT;
