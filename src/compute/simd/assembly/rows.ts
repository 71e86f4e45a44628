// Kernels whose task is one row. A row is padded with zeros to its stride, a multiple of four.
import { at, exponential, laneSum, multiplyAdd } from './lanes';

/** What RMS normalisation multiplies a row by. */
function inverseRms(row: usize, stride: i32, columns: i32, epsilon: f32): f32 {
  let squares = f32x4.splat(0);
  for (let column = 0; column < stride; column += 4) {
    const values = v128.load(at(row, column));
    squares = multiplyAdd(values, values, squares);
  }
  return 1 / sqrt<f32>(laneSum(squares) / f32(columns) + epsilon);
}

export function normalise(
  task: i32,
  _: usize,
  outputs: usize,
  inputs: usize,
  stride: i32,
  columns: i32,
  weights: usize,
  epsilon: f32,
): void {
  const row = at(inputs, task * stride);
  const factor = f32x4.splat(inverseRms(row, stride, columns, epsilon));
  for (let column = 0; column < stride; column += 4) {
    const scaled = f32x4.mul(v128.load(at(row, column)), factor);
    v128.store(at(outputs, task * stride + column), f32x4.mul(scaled, v128.load(at(weights, column))));
  }
}

/** Normalises each head of a row by itself. A head may have any width, so it is padded in the scratch. */
export function normaliseHeads(
  task: i32,
  scratch: usize,
  outputs: usize,
  inputs: usize,
  stride: i32,
  columns: i32,
  weights: usize,
  epsilon: f32,
  headWidth: i32,
  headStride: i32,
): void {
  for (let start = task * stride; start < task * stride + columns; start += headWidth) {
    for (let i = 0; i < headStride; i++)
      store<f32>(at(scratch, i), i < headWidth ? load<f32>(at(inputs, start + i)) : 0);
    const factor = inverseRms(scratch, headStride, headWidth, epsilon);
    for (let i = 0; i < headWidth; i++) {
      store<f32>(at(outputs, start + i), load<f32>(at(scratch, i)) * factor * load<f32>(at(weights, i)));
    }
  }
}

/** Multiplies the values by the SiLU of the gates. */
export function gate(task: i32, _: usize, values: usize, gates: usize, stride: i32): void {
  for (let index = task * stride; index < (task + 1) * stride; index += 4) {
    const x = v128.load(at(gates, index));
    const silu = f32x4.div(x, f32x4.add(f32x4.splat(1), exponential(f32x4.neg(x))));
    v128.store(at(values, index), f32x4.mul(v128.load(at(values, index)), silu));
  }
}

/** Writes a pair of floats for a row of logits: where the first largest is, and the sum of e^(logit − largest). */
export function summarise(task: i32, _: usize, pairs: usize, logits: usize, stride: i32, columns: i32): void {
  const row = at(logits, task * stride);
  let best = 0;
  let largest = load<f32>(row);
  for (let column = 1; column < columns; column++) {
    const logit = load<f32>(at(row, column));
    if (logit <= largest) continue;
    largest = logit;
    best = column;
    if (isNaN(logit)) break;
  }
  for (let column = columns; column < stride; column++) store<f32>(at(row, column), -Infinity);
  // Summed in stretches, so that the many small terms are not lost beside the largest.
  let total: f64 = 0;
  for (let start = 0; start < stride; start += 256) {
    let sums = f32x4.splat(0);
    for (let column = start; column < min(stride, start + 256); column += 4) {
      sums = f32x4.add(sums, exponential(f32x4.sub(v128.load(at(row, column)), f32x4.splat(largest))));
    }
    total += laneSum(sums);
  }
  store<f32>(at(pairs, 2 * task), f32(best));
  store<f32>(at(pairs, 2 * task + 1), f32(total));
}
