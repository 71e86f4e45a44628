// The loops that a fit spends its time in.

export function dot(a: Float64Array, aStart: number, b: Float64Array, bStart: number, count: number): number {
  // Four sums, so that each addition need not wait for the last.
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let i = 0;
  for (; i + 3 < count; i += 4) {
    s0 += a[aStart + i] * b[bStart + i];
    s1 += a[aStart + i + 1] * b[bStart + i + 1];
    s2 += a[aStart + i + 2] * b[bStart + i + 2];
    s3 += a[aStart + i + 3] * b[bStart + i + 3];
  }
  for (; i < count; i++) s0 += a[aStart + i] * b[bStart + i];
  return s0 + s1 + s2 + s3;
}

/** Adds `factor` times a stretch of `source` to a stretch of `target`. */
export function addScaled(
  target: Float64Array,
  targetStart: number,
  factor: number,
  source: Float64Array,
  sourceStart: number,
  count: number,
): void {
  for (let i = 0; i < count; i++) target[targetStart + i] += factor * source[sourceStart + i];
}

/**
 * The dot product of every row with each of the first `firstRows` rows, up to its own. It works in tiles of
 * 3 × 3, which read each value a third as often.
 */
export function rowProducts(values: Float64Array, rows: number, columns: number, firstRows: number): Float64Array {
  const products = new Float64Array(rows * firstRows);
  const startOf = (row: number) => Math.min(row, rows - 1) * columns;
  const tile = new Float64Array(9);
  for (let i = 0; i < rows; i += 3) {
    for (let j = 0; j <= i && j < firstRows; j += 3) {
      fillTile(
        tile,
        values,
        columns,
        [startOf(i), startOf(i + 1), startOf(i + 2)],
        [startOf(j), startOf(j + 1), startOf(j + 2)],
      );
      for (let cell = 0; cell < 9; cell++) {
        const [row, column] = [i + Math.floor(cell / 3), j + (cell % 3)];
        if (row < rows && column < firstRows) products[row * firstRows + column] = tile[cell];
      }
    }
  }
  return products;
}

// prettier-ignore
function fillTile(tile: Float64Array, values: Float64Array, count: number, [a0, a1, a2]: number[], [b0, b1, b2]: number[]): void {
  let s0 = 0, s1 = 0, s2 = 0, s3 = 0, s4 = 0, s5 = 0, s6 = 0, s7 = 0, s8 = 0;
  for (let k = 0; k < count; k++) {
    const x0 = values[a0 + k], x1 = values[a1 + k], x2 = values[a2 + k];
    const y0 = values[b0 + k], y1 = values[b1 + k], y2 = values[b2 + k];
    s0 += x0 * y0; s1 += x0 * y1; s2 += x0 * y2;
    s3 += x1 * y0; s4 += x1 * y1; s5 += x1 * y2;
    s6 += x2 * y0; s7 += x2 * y1; s8 += x2 * y2;
  }
  tile.set([s0, s1, s2, s3, s4, s5, s6, s7, s8]);
}
