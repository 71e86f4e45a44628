import { dot, rowProducts } from './kernels';

/** Row-major features, one row an item. */
export interface Features {
  rows: number;
  columns: number;
  values: Float64Array;
}

/** A column that varies less than this, relative to its size, holds rounding noise alone. */
const CONSTANT = 1e-6;

/** Scales each column to mean 0 and variance 1 over the first `trainRows` rows alone. */
export function standardised(rows: readonly ArrayLike<number>[], trainRows: number): Features {
  const columns = rows[0].length;
  const values = new Float64Array(rows.length * columns);
  rows.forEach((row, index) => values.set(row, index * columns));
  const means = new Float64Array(columns);
  const scales = new Float64Array(columns);
  for (let start = 0; start < trainRows * columns; start += columns) {
    for (let j = 0; j < columns; j++) means[j] += values[start + j] / trainRows;
  }
  for (let start = 0; start < trainRows * columns; start += columns) {
    for (let j = 0; j < columns; j++) scales[j] += (values[start + j] - means[j]) ** 2 / trainRows;
  }
  for (let j = 0; j < columns; j++) {
    const deviation = Math.sqrt(scales[j]);
    scales[j] = deviation > CONSTANT * Math.abs(means[j]) && deviation > 0 ? 1 / deviation : 0;
  }
  for (let start = 0; start < values.length; start += columns) {
    for (let j = 0; j < columns; j++) values[start + j] = (values[start + j] - means[j]) * scales[j];
  }
  return { rows: rows.length, columns, values };
}

/**
 * The rows in an orthonormal basis of the span of the training rows: the Cholesky factor of their Gram matrix.
 * An L2-regularised fit lies in that span, so it predicts the same here, at the cost of the dual problem.
 */
export function inTrainingSpan(features: Features, trainRows: number): Features {
  const { rows, columns, values } = features;
  const gram = rowProducts(values, rows, columns, trainRows);
  const factor = new Float64Array(rows * trainRows);
  const pivots: number[] = [];
  for (let row = 0; row < rows; row++) {
    const start = row * trainRows;
    for (let k = 0; k < pivots.length; k++) {
      const pivotStart = pivots[k] * trainRows;
      factor[start + k] =
        (gram[start + pivots[k]] - dot(factor, start, factor, pivotStart, k)) / factor[pivotStart + k];
    }
    if (row >= trainRows) continue;
    const norm = gram[start + row];
    const outsideSpan = norm - dot(factor, start, factor, start, pivots.length);
    if (outsideSpan > 1e-9 * norm) factor[start + pivots.push(row) - 1] = Math.sqrt(outsideSpan);
  }
  return { rows, columns: trainRows, values: factor };
}
