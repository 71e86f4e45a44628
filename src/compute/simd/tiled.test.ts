import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../stats/random';
import { argMax, integers, logSumExp, relativeError, sum } from '../../stats/series';
import { plain, relaxed } from './binaries';
import { Heap } from './heap';
import { inputTiler, rowOf, rowSpace, TiledMatrix } from './tiled';

const random = seededRandom('tiled');
const randomRows = (count, columns) =>
  integers(1, count).map(() => Float32Array.from({ length: columns }, () => random.float() - 0.5));
const wordsOf = (rows) => new Uint32Array(Float32Array.from(rows.flatMap((row) => [...row])).buffer);

function placed(heap, rows) {
  const space = rowSpace(heap, rows[0].length)(rows.length);
  rows.forEach((row, index) => rowOf(heap, space, index).set(row));
  return space;
}

function productError(heap, count, rows, columns, isTransposed) {
  const [inputs, weights] = [randomRows(count, columns), randomRows(rows, columns)];
  const matrix = new TiledMatrix(heap, rows, columns);
  if (isTransposed) matrix.writeTransposed(wordsOf(integers(0, columns - 1).map((j) => weights.map((row) => row[j]))));
  else matrix.write(wordsOf(weights));
  const outputs = matrix.multiply(inputTiler(heap)(placed(heap, inputs)), rowSpace(heap, rows)(count));
  const expected = inputs.flatMap((input) => weights.map((row) => sum([...row].map((value, j) => value * input[j]))));
  return relativeError(
    inputs.flatMap((_, index) => [...rowOf(heap, outputs, index)]),
    expected,
  );
}

test('a product of any shape is the plain one', () => {
  const heap = new Heap(1e8);
  const size = (max) => fc.integer({ min: 1, max });
  fc.assert(
    fc.property(size(14), size(70), size(600), fc.boolean(), (...shape) => {
      heap.clear();
      expect(productError(heap, ...shape)).toBeLessThan(1e-5);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('addresses past 2 GB work, and running out of memory says so', () => {
  const heap = new Heap(2.4e9);
  heap.allocate(2 ** 29);
  expect(productError(heap, 7, 40, 300)).toBeLessThan(1e-5);
  expect(() => heap.allocate(2 ** 28)).toThrow('run out of memory');
});

test('a summary gives the first largest logit and the softmax’s denominator, and shows a NaN', () => {
  const heap = new Heap(1e7);
  const rows = randomRows(3, 5003).map((row) => row.map((value) => 40 * value - 30));
  rows[1][4000] = rows[1][17] = 60;
  rows[2][9] = NaN;
  const [logits, pairs] = [placed(heap, rows), heap.allocate(6)];
  heap.run('summarise', 3, pairs, logits.address, logits.stride, logits.columns);
  const results = heap.floats(pairs, 6);
  for (const [index, row] of rows.slice(0, 2).entries()) {
    expect(results[2 * index]).toBe(argMax(row));
    expect(row[argMax(row)] + Math.log(results[2 * index + 1])).toBeCloseTo(logSumExp(row), 5);
  }
  expect(results[5]).toBeNaN();
});

test('no kernel uses memory.fill, which Safari fails in a thread once shared memory has grown', () => {
  for (const binary of [plain, relaxed])
    expect(Buffer.from(binary, 'base64').includes(Buffer.of(0xfc, 0x0b, 0))).toBe(false);
});
