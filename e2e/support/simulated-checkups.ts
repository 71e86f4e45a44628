// Models whose curves are known, to hold the checkup's search to. Only the first shape is one that it assumes.
import { breakingLength } from '../../src/stats/breaking-length';
import { Crossing, roundSize, tellingLengths } from '../../src/stats/crossing';
import { seededRandom, type Random } from '../../src/stats/random';
import { integers, mean } from '../../src/stats/series';

const LENGTHS = integers(1, 40);

/** Each gives the skill by length of a model that is at one half at `truth`. */
export const CURVES: Record<string, (truth: number, random: Random) => (length: number) => number> = {
  'logistic in log length': (truth, random) => {
    const width = 0.05 + 0.3 * random.float();
    return (length) => 1 / (1 + Math.exp((Math.log1p(length) - Math.log1p(truth)) / width));
  },
  'logistic in length': (truth, random) => {
    const width = 0.4 + 1.6 * random.float();
    return (length) => 1 / (1 + Math.exp((length - truth) / width));
  },
  'a ramp from 90%': (truth, random) => {
    const slope = 1 / (3 + 6 * random.float());
    return (length) => Math.max(0, Math.min(0.9, 0.5 - slope * (length - truth)));
  },
  'an error at each step': (truth) => (length) => 0.5 ** (length / truth),
};

/** Over that many models: how often the 95% interval holds the truth, and its mean width in log length. */
export function simulate(curve: string, models: number, items: number, isEven = false) {
  const outcomes = integers(1, models).map((model) => {
    const random = seededRandom(curve, model);
    const [truth, chance] = [3 * 10 ** random.float(), [0, 0.1, 0.5][model % 3]];
    const skill = CURVES[curve](truth, random);
    const points = LENGTHS.map((length) => ({ length, chance, n: 0, correct: 0 }));
    const crossing = () =>
      new Crossing(
        [1, 40],
        points.filter(({ n }) => n > 0),
      );
    for (let asked = 0; asked < items;) {
      const lengths = isEven ? LENGTHS : tellingLengths(crossing(), points, Math.min(items - asked, roundSize(asked)));
      for (const length of lengths) {
        points[length - 1].n++;
        points[length - 1].correct += Number(random.float() < chance + (1 - chance) * skill(length));
      }
      asked += lengths.length;
    }
    const found = breakingLength(points.filter(({ n }) => n > 0));
    const low = found.low ?? (found.isAbove ? found.tested[1] : 0);
    const high = found.high ?? (found.isAbove === false ? found.tested[0] : 2 * LENGTHS.length);
    return { covers: Number(low <= truth && truth <= high), width: Math.log1p(high) - Math.log1p(low) };
  });
  return { coverage: mean(outcomes.map(({ covers }) => covers)), width: mean(outcomes.map(({ width }) => width)) };
}
