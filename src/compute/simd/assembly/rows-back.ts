// The derivatives of the kernels whose task is one row.
import { addEight, at, exponential, laneSum, multiplyAdd } from './lanes';
import { summarise } from './rows';

function innerProduct(a: usize, b: usize, length: i32): f32 {
  let sums = f32x4.splat(0);
  let i = 0;
  for (; i + 4 <= length; i += 4) sums = multiplyAdd(v128.load(at(a, i)), v128.load(at(b, i)), sums);
  let total = laneSum(sums);
  for (; i < length; i++) total += load<f32>(at(a, i)) * load<f32>(at(b, i));
  return total;
}

/** Adds to the outputs. Each `stretch` of the row was normalised by itself. */
export function normaliseBackward(
  task: i32,
  scaled: usize,
  outputs: usize,
  grads: usize,
  inputs: usize,
  stride: i32,
  columns: i32,
  weights: usize,
  epsilon: f32,
  stretch: i32,
): void {
  for (let start = task * stride; start < task * stride + columns; start += stretch) {
    const input = at(inputs, start);
    const output = at(outputs, start);
    for (let i = 0; i < stretch; i += 4)
      v128.store(at(scaled, i), f32x4.mul(v128.load(at(grads, start + i)), v128.load(at(weights, i))));
    const factor = f32(1) / sqrt<f32>(innerProduct(input, input, stretch) / f32(stretch) + epsilon);
    const pull = (-factor * factor * factor * innerProduct(scaled, input, stretch)) / f32(stretch);
    let i = 0;
    for (; i + 4 <= stretch; i += 4) {
      const direct = multiplyAdd(v128.load(at(scaled, i)), f32x4.splat(factor), v128.load(at(output, i)));
      v128.store(at(output, i), multiplyAdd(v128.load(at(input, i)), f32x4.splat(pull), direct));
    }
    for (; i < stretch; i++) {
      const grad = factor * load<f32>(at(scaled, i)) + pull * load<f32>(at(input, i));
      store<f32>(at(output, i), load<f32>(at(output, i)) + grad);
    }
  }
}

/** The gradients times the normalised inputs. */
export function scaleGrads(
  task: i32,
  _: usize,
  outputs: usize,
  grads: usize,
  inputs: usize,
  stride: i32,
  columns: i32,
  epsilon: f32,
): void {
  const row = at(inputs, task * stride);
  const factor = f32x4.splat(f32(1) / sqrt<f32>(innerProduct(row, row, stride) / f32(columns) + epsilon));
  for (let i = task * stride; i < (task + 1) * stride; i += 4) {
    v128.store(at(outputs, i), f32x4.mul(f32x4.mul(v128.load(at(inputs, i)), factor), v128.load(at(grads, i))));
  }
}

/** Its task is eight columns, which it adds up over all rows. */
export function addRows(task: i32, _: usize, sums: usize, rows: usize, stride: i32, count: i32): void {
  let first = f32x4.splat(0);
  let second = first;
  for (let row = 0; row < count; row++) {
    first = f32x4.add(first, v128.load(at(rows, row * stride + 8 * task)));
    second = f32x4.add(second, v128.load(at(rows, row * stride + 8 * task), 16));
  }
  addEight(at(sums, 8 * task), first, second);
}

export function gateBackward(
  task: i32,
  _: usize,
  gateGrads: usize,
  valueGrads: usize,
  grads: usize,
  gates: usize,
  values: usize,
  stride: i32,
): void {
  const one = f32x4.splat(1);
  for (let i = task * stride; i < (task + 1) * stride; i += 4) {
    const x = v128.load(at(gates, i));
    // Past e^40 the gradient counts for nothing, and its products would be subnormal numbers, which are slow.
    const sigmoid = f32x4.div(one, f32x4.add(one, exponential(f32x4.pmin(f32x4.neg(x), f32x4.splat(40)))));
    const passed = f32x4.mul(v128.load(at(grads, i)), sigmoid);
    const bend = multiplyAdd(x, f32x4.sub(one, sigmoid), one);
    v128.store(at(valueGrads, i), f32x4.mul(passed, x));
    v128.store(at(gateGrads, i), f32x4.mul(f32x4.mul(passed, v128.load(at(values, i))), bend));
  }
}

/** Turns a row of logits into their gradients, and the row's target, a float, into its loss. Both are times `share`. */
export function crossEntropy(
  task: i32,
  pair: usize,
  targets: usize,
  logits: usize,
  stride: i32,
  columns: i32,
  share: f32,
): void {
  const row = at(logits, task * stride);
  const target = at(row, i32(load<f32>(at(targets, task))));
  summarise(0, 0, pair, row, stride, columns);
  const largest = load<f32>(at(row, i32(load<f32>(pair))));
  const total = load<f32>(pair, 4);
  store<f32>(at(targets, task), share * (largest - load<f32>(target) + logarithm(total)));
  for (let column = 0; column < stride; column += 4) {
    const below = f32x4.pmax(f32x4.sub(v128.load(at(row, column)), f32x4.splat(largest)), f32x4.splat(-40));
    v128.store(at(row, column), f32x4.mul(exponential(below), f32x4.splat(share / total)));
  }
  for (let column = columns; column < stride; column++) store<f32>(at(row, column), 0);
  store<f32>(target, load<f32>(target) - share);
}

/** Of a number from 1 up. The standard library's needs a table in memory, where the job board is. */
function logarithm(value: f32): f32 {
  const exponent = (reinterpret<i32>(value) >> 23) - 127;
  const mantissa = f64(value) / f64(1 << exponent);
  const z = (mantissa - 1) / (mantissa + 1);
  let series: f64 = 0;
  for (let power = 17; power > 0; power -= 2) series = series * z * z + 1 / f64(power);
  return f32(2 * z * series + f64(exponent) * 0.6931471805599453);
}
