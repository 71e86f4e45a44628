// A file that counts tokens has another length in every row, and a heatmap needs a few.
import { integers, median } from '../../stats/series';
import { OWN_LIMITS } from './outline';

/** Lengths within this ratio of each other may be aimed at one. */
const NEAR = { neighbour: 1.1, band: 1.3, even: 2 };
const EVEN_BANDS = 12;

/** A power of two, or else the number with the fewest digits, that a band of lengths reaches or nearly reaches. */
function roundestIn(band: number[]): number {
  const low = band[0];
  const high = band[band.length - 1] * 1.02;
  const middle = median(band);
  const round = [2 ** Math.round(Math.log2(middle)), ...[1, 2, 3].map((digits) => Number(middle.toPrecision(digits)))];
  return round.find((length) => Number.isInteger(length) && length >= low && length <= high) ?? Math.round(middle);
}

/** Rising lengths, cut wherever one is over `ratio` times the last. */
function runsOf(lengths: number[], ratio: number): number[][] {
  const runs: number[][] = [];
  lengths.forEach((length, place) => {
    if (place > 0 && length <= ratio * Math.max(1, lengths[place - 1])) runs[runs.length - 1].push(length);
    else runs.push([length]);
  });
  return runs;
}

/** Each length's band, by the length that names it. Up to the limit, every length is its own. */
export function bandsOf(lengths: number[]): Map<number, number> {
  const distinct = [...new Set(lengths)].sort((a, b) => a - b);
  if (distinct.length <= OWN_LIMITS.lengths) return new Map(distinct.map((length) => [length, length]));
  const clusters = runsOf(distinct, NEAR.neighbour);
  const areTight =
    clusters.length > 1 &&
    clusters.length <= OWN_LIMITS.lengths &&
    clusters.every((cluster) => cluster[cluster.length - 1] <= NEAR.band * cluster[0]);
  const size = Math.ceil(distinct.length / EVEN_BANDS);
  const evenly = (run: number[]) =>
    integers(0, Math.ceil(run.length / size) - 1).map((band) => run.slice(band * size, (band + 1) * size));
  const bands = areTight ? clusters : runsOf(distinct, NEAR.even).flatMap(evenly);
  return new Map(
    bands.flatMap((band) => {
      const name = areTight ? roundestIn(band) : Math.round(median(band));
      return band.map((length) => [length, name] as const);
    }),
  );
}
