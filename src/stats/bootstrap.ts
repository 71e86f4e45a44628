import { hull, percentileInterval, wilsonInterval, type Interval } from './intervals';
import type { Random } from './random';
import type { WeightedScore } from './scores';

export type Estimate = Interval & { score: number };

/** Draws groups with replacement. Each resample says how many times each item counts. */
export function groupResamples(groups: readonly string[], count: number, random: Random): Uint16Array[] {
  const numbers = new Map([...new Set(groups)].map((group, number) => [group, number]));
  const groupOfItem = Uint32Array.from(groups, (group) => numbers.get(group) ?? 0);
  return Array.from({ length: count }, () => {
    const draws = new Uint16Array(numbers.size);
    for (let draw = 0; draw < numbers.size; draw++) draws[random.int(0, numbers.size - 1)]++;
    return new Uint16Array(groups.length).map((_, item) => draws[groupOfItem[item]]);
  });
}

/**
 * A score with its 95% interval. In cross-validation any two items each train the model that scores the other, which
 * on noise doubles the variance that resampling fixed predictions shows. So there the interval is √2 times as wide.
 * Resampling a perfect or a constant sample shows no spread, so it is never narrower than the sample's size allows.
 */
export function bootstrapped(
  scoreOf: WeightedScore,
  resamples: readonly Uint16Array[],
  isCrossValidated: boolean,
): Estimate {
  const score = scoreOf(resamples[0].map(() => 1));
  const { low, high } = percentileInterval([score, ...resamples.map(scoreOf).filter(Number.isFinite)]);
  const stretch = isCrossValidated ? Math.SQRT2 : 1;
  const { size, isShare } = scoreOf;
  const unseen = wilsonInterval(0, size).high;
  const least = isShare ? wilsonInterval(score * size, size) : { low: score - unseen, high: score + unseen };
  return { score, ...hull(least, { low: score + stretch * (low - score), high: score + stretch * (high - score) }) };
}
