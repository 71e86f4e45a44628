import { expect, test } from 'vitest';
import { formatPercent, transferLine } from './units';

test('amounts read well', () => {
  expect(transferLine(250e6, 1e9, 30)).toBe('250 MB of 1.0 GB · 2 min left');
  expect([0, 0.0002, 0.031, 0.5].map(formatPercent)).toEqual(['0%', '<0.1%', '3.1%', '50%']);
});
