// Where a falling curve crosses halfway from chance to all right, as a posterior over many logistic curves.
// Unlike a fit with a bootstrap, it stays valid when the lengths are chosen by the answers so far, and it can choose them.
import { integers, sum } from './series';

export interface Point {
  length: number;
  n: number;
  correct: number;
  /** Of a right answer by guessing. Without it, none. */
  chance?: number;
}

const PLACES = 128;
/** How far past the lengths a crossing may lie, in log length. */
const MARGIN = 0.8;
/** In log length, from a step to a fall over a tenfold range. */
const WIDTHS = [0.025, 0.05, 0.1, 0.18, 0.32, 0.6];
/** The skill on the shortest and on the longest items, each with its prior weight. */
const TOPS = [
  [1, 12],
  [0.88, 4],
  [0.7, 1],
  [0.58, 0.2],
];
const FLOORS = [
  [0, 16],
  [0.18, 1],
  [0.38, 0.2],
];
/** No curve rules an answer out. */
const SLIP = 0.004;

const SHAPES = WIDTHS.flatMap((width) =>
  TOPS.flatMap(([top, a]) =>
    FLOORS.map(([floor, b]) => ({
      width,
      top,
      floor,
      prior: Math.log(a * b),
      offset: Math.log((top - 0.5) / (0.5 - floor)),
    })),
  ),
);

/** A curve this far below the likeliest, in log probability, is dropped. */
const RULED_OUT = 11;

const placeOf = (curve: number) => Math.floor(curve / SHAPES.length);

/** In standard errors from halfway. */
const DECISIVE = 5;

/** A length far from halfway tells which side it is on. More answers there would only bend the curve to fit its tails. */
function capped(point: Point): Point {
  const { n, correct, chance = 0 } = point;
  const halfway = (1 + chance) / 2;
  const share = Math.min(1, (DECISIVE ** 2 * halfway * (1 - halfway)) / (n * (correct / n - halfway) ** 2));
  return { ...point, n: share * n, correct: share * correct };
}

const bestLogLikelihood = ({ n, correct }: Point) =>
  sum([correct, n - correct].map((count) => (count > 0 ? count * Math.log(count / n) : 0)));

export class Crossing {
  /** In log length. */
  private readonly places: number[];
  /** The curves that are not ruled out, by their numbers. The weights add up to 1. */
  private readonly likely: { curve: number; weight: number }[];

  /** `range` is of the lengths that could be asked. */
  constructor(
    readonly range: readonly [first: number, last: number],
    given: readonly Point[],
    /** After training on long items, accuracy falls towards the shorter ones. */
    private readonly isRising = false,
  ) {
    const points = given.map(capped);
    const from = Math.log1p(range[0]) - MARGIN;
    const to = Math.log1p(range[1]) + MARGIN;
    this.places = integers(0, PLACES - 1).map((place) => from + ((to - from) * (place + 0.5)) / PLACES);
    const logs = new Float64Array(PLACES * SHAPES.length).map((_, curve) => SHAPES[curve % SHAPES.length].prior);
    for (const { length, n, correct, chance = 0 } of points) {
      const at = Math.log1p(length);
      for (let curve = 0; curve < logs.length; curve++) {
        const right = this.rightOn(curve, at, chance);
        logs[curve] += correct * Math.log(right) + (n - correct) * Math.log(1 - right);
      }
    }
    const peak = logs.reduce((a, b) => Math.max(a, b));
    const best = logs.indexOf(peak);
    const deviance = 2 * (sum(points.map(bestLogLikelihood)) - (peak - SHAPES[best % SHAPES.length].prior));
    // Where even the best curve fits badly, many answers must not make it look sure.
    const dispersion = Math.max(1, deviance / (points.length + 1));
    const weightOf = (curve: number) => Math.exp((logs[curve] - peak) / dispersion);
    const kept = [...logs.keys()].filter((curve) => logs[curve] > peak - RULED_OUT * dispersion);
    const total = sum(kept.map(weightOf));
    this.likely = kept.map((curve) => ({ curve, weight: weightOf(curve) / total }));
  }

  /** Its median, and a 95% interval. That holds 97% of the posterior, since real curves are not quite logistic. */
  get estimate(): [low: number, middle: number, high: number] {
    return [this.quantile(0.015), this.quantile(0.5), this.quantile(0.985)];
  }

  /** The length that the crossing is below with that probability. It may lie outside the range. */
  private quantile(share: number): number {
    const masses = this.masses();
    const step = this.places[1] - this.places[0];
    let place = 0;
    let below = 0;
    while (place < PLACES - 1 && below + masses[place] < share) below += masses[place++];
    return Math.expm1(this.places[place] + step * ((share - below) / masses[place] - 0.5));
  }

  /** The variance of its log, where all that lies on one side of the range counts as one place. */
  get posteriorVariance(): number {
    const masses = this.masses();
    const places = this.clipped();
    const centre = sum(masses.map((mass, place) => mass * places[place]));
    return sum(masses.map((mass, place) => mass * (places[place] - centre) ** 2));
  }

  /** How much of that variance one more answer at that length is expected to remove. */
  worthOf(length: number, chance = 0): number {
    const places = this.clipped();
    const at = Math.log1p(length);
    let right = 0;
    let centre = 0;
    let both = 0;
    for (const { curve, weight } of this.likely) {
      const rightHere = this.rightOn(curve, at, chance);
      const place = places[placeOf(curve)];
      right += weight * rightHere;
      centre += weight * place;
      both += weight * rightHere * place;
    }
    return (both - right * centre) ** 2 / (right * (1 - right));
  }

  /** The probability that it is shorter than the other, within the lengths that both could ask. */
  isShorterThan(other: Crossing): number {
    const first = Math.max(this.range[0], other.range[0]);
    const last = Math.min(this.range[1], other.range[1]);
    const within = (place: number) => Math.min(last, Math.max(first, Math.expm1(place)));
    const theirs = other.masses();
    return sum(
      this.masses().map(
        (mass, ownPlace) =>
          mass * sum(theirs.filter((_, place) => within(this.places[ownPlace]) < within(other.places[place]))),
      ),
    );
  }

  private masses(): number[] {
    const masses = this.places.map(() => 0);
    for (const { curve, weight } of this.likely) masses[placeOf(curve)] += weight;
    return masses;
  }

  private clipped(): number[] {
    const [first, last] = this.range.map(Math.log1p);
    return this.places.map((place) => Math.min(last + MARGIN / 8, Math.max(first - MARGIN / 8, place)));
  }

  /** That curve's probability of a right answer, where `at` is the log length. */
  private rightOn(curve: number, at: number, chance: number): number {
    const { width, top, floor, offset } = SHAPES[curve % SHAPES.length];
    const past = at - this.places[placeOf(curve)];
    const odds = Math.exp((this.isRising ? -past : past) / width + offset);
    return SLIP + (1 - 2 * SLIP) * (chance + (1 - chance) * (floor + (top - floor) / (1 + odds)));
  }
}

export interface Candidate {
  length: number;
  chance?: number;
  /** Of an item there, in any unit. */
  cost?: number;
}

/** That many lengths to ask next. They are spread over the most telling for their cost, since all are asked at once. */
export function tellingLengths(crossing: Crossing, candidates: readonly Candidate[], count: number): number[] {
  const worths = candidates.map(
    ({ length, chance, cost = 1 }) => crossing.worthOf(length, chance) / cost + Number.MIN_VALUE,
  );
  const shares = worths.map((worth) => (worth / Math.max(...worths)) ** 3);
  return integers(0, count - 1).map((pick) => {
    let left = (sum(shares) * (pick + 0.5)) / count;
    return (candidates.find((_, place) => (left -= shares[place]) <= 0) ?? candidates[0]).length;
  });
}

/** Early rounds are short, so that the search turns soon. Each round reads its examples again, so none is very short. */
export const roundSize = (asked: number) => Math.min(32, Math.max(10, Math.ceil(asked / 6)));
