import { at } from './lanes';
import { BLOCK, OUTER_COLUMNS, PANEL_COLUMNS, TILE_INPUTS, TILE_ROWS } from './layout';
import { addTile, weightOf } from './products';

/** Rows of an outer product's operands that stay in the first-level cache. */
const OUTER_DEPTH = 64;

/**
 * Tiled inputs times a tiled matrix, for one block of its columns and `inputsInTask` inputs. The matrix is read as it
 * is held, so going backward takes no second copy of it.
 */
export function multiplyBackward(
  task: i32,
  panel: usize,
  outputs: usize,
  stride: i32,
  adds: bool,
  tiled: usize,
  count: i32,
  codes: usize,
  scales: usize,
  rows: i32,
  columns: i32,
  bits: i32,
  inputsInTask: i32,
): void {
  const blocks = (columns + BLOCK - 1) / BLOCK;
  const firstColumn = (task % blocks) * BLOCK;
  const width = min(BLOCK, stride - firstColumn);
  const firstInput = (task / blocks) * inputsInTask;
  const endInput = min(count, firstInput + inputsInTask);
  for (let input = firstInput; !adds && input < endInput; input++) {
    for (let i = 0; i < width; i += 4) v128.store(at(outputs, input * stride + firstColumn + i), f32x4.splat(0));
  }
  for (let row = 0; row < rows; row += PANEL_COLUMNS) {
    const depth = min(PANEL_COLUMNS, rows - row);
    for (let rowGrads = 0; rowGrads < depth; rowGrads += 4) {
      const lane = rowGrads % TILE_ROWS;
      const offset = (row + rowGrads - lane) * columns + firstColumn * TILE_ROWS;
      const words = at(codes, offset / (32 / bits) + lane);
      const target = at(panel, rowGrads * TILE_ROWS);
      if (bits == 32) turnFloats(target, words, width, columns - firstColumn);
      else if (bits == 8) inline.always(turnCodes(target, words, at(scales, offset / BLOCK + lane), 8));
      else inline.always(turnCodes(target, words, at(scales, offset / BLOCK + lane), 4));
    }
    for (let column = 0; column < width; column += TILE_ROWS) {
      for (let input = firstInput; input < endInput; input += TILE_INPUTS) {
        const target = at(outputs, input * stride + firstColumn + column);
        const values = at(tiled, input * rows + row * TILE_INPUTS);
        const weights = at(panel, column * PANEL_COLUMNS);
        addTile(target, stride, values, TILE_INPUTS, weights, TILE_ROWS, depth, endInput - input);
      }
    }
  }
}

function turnFloats(target: usize, floats: usize, width: i32, columns: i32): void {
  for (let column = 0; column < width; column += 4) {
    const a = columnOf(floats, column, columns);
    const b = columnOf(floats, column + 1, columns);
    storeTurned(target, column, a, b, columnOf(floats, column + 2, columns), columnOf(floats, column + 3, columns));
  }
}

function columnOf(floats: usize, column: i32, columns: i32): v128 {
  return column < columns ? v128.load(at(floats, column * TILE_ROWS)) : f32x4.splat(0);
}

function turnCodes(target: usize, words: usize, scales: usize, bits: i32): void {
  const mask = i32x4.splat((1 << bits) - 1);
  const scale = v128.load(scales);
  const shift = f32x4.mul(scale, f32x4.splat(-f32(1 << (bits - 1))));
  for (let column = 0; column < BLOCK; column += 4) {
    const word = i32x4.shr_u(v128.load(at(words, ((column * bits) / 32) * TILE_ROWS)), (column * bits) % 32);
    const a = weightOf(word, mask, scale, shift);
    const b = weightOf(i32x4.shr_u(word, bits), mask, scale, shift);
    const c = weightOf(i32x4.shr_u(word, 2 * bits), mask, scale, shift);
    storeTurned(target, column, a, b, c, weightOf(i32x4.shr_u(word, 3 * bits), mask, scale, shift));
  }
}

/** Takes four columns of four rows. The panel holds strips of eight columns, each row by row. */
function storeTurned(panel: usize, column: i32, a: v128, b: v128, c: v128, d: v128): void {
  const target = at(panel, (column & -TILE_ROWS) * PANEL_COLUMNS + (column & 4));
  const lowAb = f32x4.shuffle(a, b, 0, 4, 1, 5);
  const lowCd = f32x4.shuffle(c, d, 0, 4, 1, 5);
  const highAb = f32x4.shuffle(a, b, 2, 6, 3, 7);
  const highCd = f32x4.shuffle(c, d, 2, 6, 3, 7);
  v128.store(target, f64x2.shuffle(lowAb, lowCd, 0, 2));
  v128.store(target, f64x2.shuffle(lowAb, lowCd, 1, 3), 32);
  v128.store(target, f64x2.shuffle(highAb, highCd, 0, 2), 64);
  v128.store(target, f64x2.shuffle(highAb, highCd, 1, 3), 96);
}

/** Adds the gradients' transpose times the values to a few rows and columns of the sums, which have the values' stride. */
export function addOuter(
  task: i32,
  _: usize,
  sums: usize,
  grads: usize,
  gradStride: i32,
  rows: i32,
  values: usize,
  stride: i32,
  count: i32,
): void {
  const tiles = (rows + TILE_INPUTS - 1) / TILE_INPUTS;
  const row = (task % tiles) * TILE_INPUTS;
  const firstColumn = (task / tiles) * OUTER_COLUMNS;
  for (let first = 0; first < count; first += OUTER_DEPTH) {
    const depth = min(OUTER_DEPTH, count - first);
    const rowGrads = at(grads, first * gradStride + row);
    for (let column = firstColumn; column < min(stride, firstColumn + OUTER_COLUMNS); column += TILE_ROWS) {
      const target = at(sums, row * stride + column);
      addTile(target, stride, rowGrads, gradStride, at(values, first * stride + column), stride, depth, rows - row);
    }
  }
}
