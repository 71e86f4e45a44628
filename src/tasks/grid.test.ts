import { expect, test } from 'vitest';
import { gridCells } from './grid';
import { INFERENCE_TYPES } from './premise-selection/types';

const cells = (settings) =>
  gridCells(INFERENCE_TYPES, {
    types: [1],
    lengths: 'published',
    regime: 'core',
    span: 'published',
    heldOut: 5,
    includeSeen: false,
    ...settings,
  });
const lengths = (settings) => cells(settings).map(({ length }) => length);

test('regimes test each type’s five longest or five shortest lengths', () => {
  expect(lengths({ regime: 'short-to-long' })).toEqual([5, 6, 7, 8, 9]);
  expect(lengths({ regime: 'long-to-short', types: [2] })).toEqual([1, 2, 3, 4, 5]);
  expect(lengths({ regime: 'long-to-short', types: [5] })).toEqual([7, 8, 9, 10, 11]);
});

test('seen cells can be included, and are marked', () => {
  const split = cells({ regime: 'short-to-long', span: [0, 3], lengths: [0, 1, 2, 3], heldOut: 1, includeSeen: true });
  expect(split.map(({ seen }) => seen)).toEqual([true, true, true, false]);
});

test('impossible cells are left out, and unpublished ones are not', () => {
  expect(lengths({ types: [4], lengths: [1, 0, 1] })).toEqual([1]);
  expect(lengths({ types: [5], lengths: [0] })).toEqual([0]);
});

test('an empty grid is refused with its cause', () => {
  expect(() => cells({ types: [2], lengths: [0] })).toThrow('that short');
  expect(() => cells({ regime: 'short-to-long', lengths: [1] })).toThrow('tests none of these lengths');
  expect(() => cells({ regime: 'short-to-long', span: [0, 4] })).toThrow('leaves none to see');
});
