export interface Interval {
  low: number;
  high: number;
}

const Z_95 = 1.959963984540054;

/** The 95% Wilson score interval of a proportion. */
export function wilsonInterval(successes: number, n: number): Interval {
  if (n === 0) return { low: 0, high: 1 };
  const zSquared = Z_95 ** 2;
  const centre = (successes + zSquared / 2) / (n + zSquared);
  const margin = (Z_95 / (n + zSquared)) * Math.sqrt((successes * (n - successes)) / n + zSquared / 4);
  return { low: successes === 0 ? 0 : centre - margin, high: successes === n ? 1 : centre + margin };
}

/** The central 95% of a sample, such as bootstrap scores. */
export function percentileInterval(sample: readonly number[]): Interval {
  const sorted = [...sample].sort((a, b) => a - b);
  const tail = Math.floor(0.025 * sorted.length);
  return { low: sorted[tail], high: sorted[sorted.length - 1 - tail] };
}
