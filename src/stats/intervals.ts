export interface Interval {
  low: number;
  high: number;
}

interface Count {
  correct: number;
  n: number;
  distinct?: number;
}

export const Z_95 = 1.959963984540054;

/** The 95% Wilson score interval of a proportion. */
export function wilsonInterval(successes: number, n: number): Interval {
  if (n === 0) return { low: 0, high: 1 };
  const zSquared = Z_95 ** 2;
  const centre = (successes + zSquared / 2) / (n + zSquared);
  const margin = (Z_95 / (n + zSquared)) * Math.sqrt((successes * (n - successes)) / n + zSquared / 4);
  return { low: successes === 0 ? 0 : centre - margin, high: successes === n ? 1 : centre + margin };
}

/** The same for `n` items among which only `distinct` questions differ. A repeat adds no evidence. */
export function distinctInterval({ correct, n, distinct = n }: Count): Interval {
  return wilsonInterval(distinct === n ? correct : distinct * (correct / n), distinct);
}

export function hull(...intervals: Interval[]): Interval {
  return { low: Math.min(...intervals.map(({ low }) => low)), high: Math.max(...intervals.map(({ high }) => high)) };
}

/** Newcombe's 95% interval for B's proportion less A's. On shared items it errs on the wide side. */
export function differenceInterval(...sides: [a: Count, b: Count]): Interval {
  const [a, b] = sides.map(({ correct, n, distinct = n }) => {
    const { low, high } = distinctInterval({ correct, n, distinct });
    return { share: correct / n, below: correct / n - low, above: high - correct / n };
  });
  const difference = b.share - a.share;
  return { low: difference - Math.hypot(b.below, a.above), high: difference + Math.hypot(b.above, a.below) };
}

/** The same for `n` pairs, of which B won some and lost some. */
export const pairedInterval = (wins: number, losses: number, n: number) =>
  differenceInterval({ correct: losses, n }, { correct: wins, n });

/** The central 95% of a sample, such as bootstrap scores. */
export function percentileInterval(sample: readonly number[]): Interval {
  const sorted = [...sample].sort((a, b) => a - b);
  const tail = Math.floor(0.025 * sorted.length);
  return { low: sorted[tail], high: sorted[sorted.length - 1 - tail] };
}

/** A difference of shares within this is no difference to speak of. */
export const SLIGHT = 0.1;
