import { percentileInterval, type Interval } from './intervals';
import { seededRandom, type Random } from './random';
import { sum } from './series';

/** Each length is null where the crossing lies outside the lengths tested, on the side that `isAbove` tells. */
export interface HalfLength {
  /** Which way accuracy falls. After training on long items, it falls towards the shorter ones. */
  fallsTowards: 'longer' | 'shorter';
  length: number | null;
  low: number | null;
  high: number | null;
  /** Where there is no crossing: whether accuracy stays above halfway, or below. */
  isAbove?: boolean;
  tested: [first: number, last: number];
}

export interface Point {
  length: number;
  n: number;
  correct: number;
  /** Of a right answer by guessing. Without it, none. */
  chance?: number;
}

const DRAWS = 400;

/** The weighted least-squares fit that never rises: neighbours that break that order are pooled. */
function falling(values: number[], weights: number[]): number[] {
  const blocks: { total: number; weight: number; count: number }[] = [];
  values.forEach((value, index) => {
    let block = { total: value * weights[index], weight: weights[index], count: 1 };
    for (let last; (last = blocks.at(-1)) && last.total / last.weight < block.total / block.weight; blocks.pop()) {
      block = { total: last.total + block.total, weight: last.weight + block.weight, count: last.count + block.count };
    }
    blocks.push(block);
  });
  return blocks.flatMap(({ total, weight, count }) => new Array<number>(count).fill(total / weight));
}

/** Marsaglia and Tsang's method. */
function gammaDraw(shape: number, random: Random): number {
  if (shape < 1) return gammaDraw(shape + 1, random) * random.float() ** (1 / shape);
  const scale = shape - 1 / 3;
  for (;;) {
    const normal = Math.sqrt(-2 * Math.log(1 - random.float())) * Math.cos(2 * Math.PI * random.float());
    const cube = (1 + normal / Math.sqrt(9 * scale)) ** 3;
    if (cube > 0 && Math.log(random.float()) < normal ** 2 / 2 + scale * (1 - cube + Math.log(cube)))
      return scale * cube;
  }
}

/**
 * Where a monotone fit of accuracy crosses halfway from chance to all right, between lengths by a straight line. The 95% interval is from fits
 * to draws of each length's Jeffreys posterior, which has spread even where all answers were right.
 */
export function halfLength(given: readonly Point[]): HalfLength {
  const points = given.toSorted((a, b) => a.length - b.length);
  const weights = points.map(({ n }) => n);
  const shares = points.map(({ n, correct }) => correct / n);
  const turned = (values: number[], sign: number) =>
    points.map(({ chance = 0 }, index) => sign * ((values[index] - chance) / (1 - chance) - 0.5));
  const misfit = (sign: number) => {
    const values = turned(shares, sign);
    return sum(falling(values, weights).map((fitted, index) => weights[index] * (fitted - values[index]) ** 2));
  };
  const sign = misfit(-1) < misfit(1) ? -1 : 1;
  const crossing = (values: number[]) => {
    const fit = falling(turned(values, sign), weights);
    const after = fit.findIndex((value) => value < 0);
    if (after <= 0) return after === 0 ? -Infinity : Infinity;
    const [from, to] = [points[after - 1].length, points[after].length];
    return from + ((to - from) * fit[after - 1]) / (fit[after - 1] - fit[after]);
  };

  const random = seededRandom('half length');
  const drawShare = ({ n, correct }: Point) => {
    const [right, wrong] = [gammaDraw(correct + 0.5, random), gammaDraw(n - correct + 0.5, random)];
    return right / (right + wrong);
  };
  const estimate = crossing(shares);
  const { low, high }: Interval = percentileInterval(
    Array.from({ length: DRAWS }, () => crossing(points.map(drawShare))),
  );
  const within = (length: number) => (Number.isFinite(length) ? length : null);
  return {
    fallsTowards: sign > 0 ? 'longer' : 'shorter',
    length: within(estimate),
    low: within(Math.min(low, estimate)),
    high: within(Math.max(high, estimate)),
    ...(!Number.isFinite(estimate) && { isAbove: sign * estimate > 0 }),
    tested: [points[0].length, points[points.length - 1].length],
  };
}
