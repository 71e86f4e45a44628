// The one estimate of where accuracy is halfway from chance to all right, for runs, checkups and lessons.
import { Crossing, type Point } from './crossing';
import { wilsonInterval } from './intervals';
import { sum } from './series';
import { ALPHA, guessingTail } from './significance';

export interface BreakingLength {
  /** "weak" is above chance, and under halfway at every length. "uneven" fails at a length, and recovers. Each but "unclear" is wrong at most one time in twenty. */
  verdict: 'breaks' | 'holds' | 'weak' | 'chance' | 'uneven' | 'unclear';
  /** After training on long items, accuracy falls towards the shorter ones. */
  fallsTowards: 'longer' | 'shorter';
  /** Null unless it breaks. */
  length: number | null;
  /** Its 95% interval. An end is null outside the lengths tested. */
  low: number | null;
  high: number | null;
  /** Where it holds, or is under halfway, at every length: which. */
  isAbove?: boolean;
  /** Nothing shows that the model does better than guess. */
  isAtChance: boolean;
  /** Where it is uneven: the first length that it fails at. */
  dip?: number;
  tested: [first: number, last: number];
}

/** "At chance" rules out this share of the way from chance to all right. */
const SLIGHT_SKILL = 0.2;
/** In standard errors. It is more than the usual 2, since the data choose which lengths are set against which. */
const CLEAR = 2.5;

function pooled(points: readonly Point[]) {
  const n = sum(points.map((point) => point.n));
  const chance = sum(points.map((point) => point.n * (point.chance ?? 0))) / n;
  return { n, chance, correct: sum(points.map((point) => point.correct)) };
}

/** Whether the shortest or the longest few lengths together beat guessing, allowing for how many such runs there are. */
function beatsChance(points: readonly Point[]): boolean {
  const runs = points.flatMap((_, place) => [points.slice(0, place + 1), points.slice(place)]).map(pooled);
  return runs.some(
    ({ n, correct, chance }) => guessingTail(Math.round(correct), Math.round(n), chance) < ALPHA / runs.length,
  );
}

function hasSlightSkill(points: readonly Point[]): boolean {
  const { n, correct, chance } = pooled(points);
  return wilsonInterval(correct, n).high < chance + SLIGHT_SKILL * (1 - chance);
}

/** How far the points lie above halfway, from -0.5 at chance to 0.5, with its standard error. */
function lead(points: readonly Point[]): { size: number; error: number } {
  if (points.length === 0) return { size: 0, error: Infinity };
  const { n, correct, chance } = pooled(points);
  const halfway = (1 + chance) / 2;
  return {
    size: (correct / n - halfway) / (1 - chance),
    error: Math.sqrt((halfway * (1 - halfway)) / n) / (1 - chance),
  };
}

function isClearly(sign: 1 | -1, points: readonly Point[]): boolean {
  const { size, error } = lead(points);
  return sign * size > CLEAR * error;
}

/** A model may fail on both sides of the lengths that it was trained on. Its break is then the one towards longer items. */
function slopeOf(points: Point[]): { points: Point[]; isRising: boolean } {
  let best = { start: 0, end: 0, surplus: 0 };
  let run = best;
  points.forEach((point, place) => {
    const from = run.surplus > 0 ? run : { start: place, surplus: 0 };
    run = { start: from.start, end: place + 1, surplus: from.surplus + point.n * lead([point]).size };
    if (run.surplus > best.surplus) best = run;
  });
  const rises = isClearly(-1, points.slice(0, best.start)) && isClearly(1, points.slice(best.start, best.end));
  if (rises && isClearly(-1, points.slice(best.end))) return { points: points.slice(best.start), isRising: false };
  return { points, isRising: rises };
}

/** A length that is clearly under halfway, with shorter and longer ones clearly above it. No one break describes that. */
function dipIn(points: Point[]): number | undefined {
  const isUnder = (point: Point) =>
    guessingTail(Math.round(point.n - point.correct), Math.round(point.n), (1 - (point.chance ?? 0)) / 2) <
    ALPHA / points.length;
  const startsAbove = (side: Point[]) => side.some((_, place) => isClearly(1, side.slice(0, place + 1)));
  return points.find(
    (point, place) =>
      isUnder(point) && startsAbove(points.slice(0, place).reverse()) && startsAbove(points.slice(place + 1)),
  )?.length;
}

/** It needs at least one point. */
export function breakingLength(given: readonly Point[]): BreakingLength {
  const all = given.toSorted((a, b) => a.length - b.length);
  const tested: BreakingLength['tested'] = [all[0].length, all[all.length - 1].length];
  const [first, last] = tested;
  // A question with one possible answer tells nothing.
  const telling = all.filter(({ chance = 0 }) => chance < 1);
  const dip = dipIn(telling);
  if (dip !== undefined)
    return {
      verdict: 'uneven',
      fallsTowards: 'longer',
      length: null,
      low: null,
      high: null,
      isAtChance: false,
      dip,
      tested,
    };
  const { points, isRising } = slopeOf(telling);
  const [low, middle, high] = new Crossing(tested, points, isRising).estimate;
  const isAtChance = !beatsChance(telling) && points === telling;

  const shorter = lead(points.filter(({ length }) => length <= middle));
  const longer = lead(points.filter(({ length }) => length > middle));
  const changes = (isRising ? -1 : 1) * (shorter.size - longer.size) > CLEAR * Math.hypot(shorter.error, longer.error);
  const verdictOf = (): BreakingLength['verdict'] => {
    // The first length may have only a question or two.
    if (isAtChance) return hasSlightSkill(telling) && high < first + 1 ? 'chance' : 'unclear';
    if (low > last) return isRising ? 'weak' : 'holds';
    if (high < first) return isRising ? 'holds' : 'weak';
    return changes && (isRising ? low >= first : high <= last) ? 'breaks' : 'unclear';
  };
  const verdict = verdictOf();
  const within = (length: number) => (length >= first && length <= last ? length : null);
  return {
    verdict,
    fallsTowards: isRising ? 'shorter' : 'longer',
    length: verdict === 'breaks' ? middle : null,
    low: within(low),
    high: within(high),
    ...((low > last || high < first) && { isAbove: low > last !== isRising }),
    isAtChance,
    tested,
  };
}

const written = (length: number) => length.toFixed(length < 100 ? 1 : 0);

/** The same words in every view. */
export function breakingSentence({
  verdict,
  fallsTowards,
  length,
  low,
  high,
  isAbove,
  dip,
  tested: [first, last],
}: BreakingLength): string {
  const from = low === null ? `under ${first}` : written(low);
  const to = high === null ? `past ${last}` : written(high);
  if (length !== null)
    return `${fallsTowards === 'shorter' ? 'Fails below' : 'Breaks at'} length ${written(length)} (${from} to ${to}).`;
  if (dip !== undefined) return `Uneven: under halfway at length ${dip}, and above it at shorter and longer ones.`;
  if (verdict === 'holds') return `Holds as far as tested, to length ${last}.`;
  if (verdict === 'weak') return 'Above chance, but under halfway from the start.';
  if (verdict === 'chance')
    return high === null
      ? 'At chance from the start.'
      : `At chance from the start, though length ${first} has too few answers to tell.`;
  if (isAbove === false) return 'Under halfway from the start. Too few answers to tell whether it beats chance.';
  if ((low ?? high) === null || fallsTowards === 'shorter') return 'Too few answers to tell.';
  const range = low === null ? `at ${to} or less` : high === null ? `at ${from} or more` : `from ${from} to ${to}`;
  return `Too few answers to tell: any break is ${range}.`;
}
