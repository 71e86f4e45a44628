// A file that counts tokens has another length in every row, and a heatmap needs a few.
import { groupBy, median } from '../../stats/series';
import { OWN_LIMITS } from './outline';

/** Lengths within this ratio of each other may be aimed at one. */
const NEAR = { neighbour: 1.1, band: 1.3 };
const EVEN_BANDS = 12;

/** A power of two, or else the number with the fewest digits, that a band of lengths reaches or nearly reaches. */
function roundestIn(band: number[]): number {
  const [low, high] = [band[0], band[band.length - 1] * 1.02];
  const middle = median(band);
  const round = [2 ** Math.round(Math.log2(middle)), ...[1, 2, 3].map((digits) => Number(middle.toPrecision(digits)))];
  return round.find((length) => Number.isInteger(length) && length >= low && length <= high) ?? Math.round(middle);
}

/** Each length's band, by the length that names it. Up to the limit, every length is its own. */
export function bandsOf(lengths: number[]): Map<number, number> {
  const distinct = [...new Set(lengths)].sort((a, b) => a - b);
  if (distinct.length <= OWN_LIMITS.lengths) return new Map(distinct.map((length) => [length, length]));
  const clusters: number[][] = [];
  distinct.forEach((length, place) => {
    if (place > 0 && length <= NEAR.neighbour * distinct[place - 1]) clusters[clusters.length - 1].push(length);
    else clusters.push([length]);
  });
  const areTight =
    clusters.length > 1 &&
    clusters.length <= OWN_LIMITS.lengths &&
    clusters.every((cluster) => cluster[cluster.length - 1] <= NEAR.band * cluster[0]);
  const even = groupBy(distinct.entries(), ([place]) => Math.floor((EVEN_BANDS * place) / distinct.length));
  const bands = areTight ? clusters : [...even.values()].map((band) => band.map(([, length]) => length));
  return new Map(
    bands.flatMap((band) => {
      const name = areTight ? roundestIn(band) : Math.round(median(band));
      return band.map((length) => [length, name] as const);
    }),
  );
}
