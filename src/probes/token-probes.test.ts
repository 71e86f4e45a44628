import { expect, test } from 'vitest';
import { seededRandom } from '../stats/random';
import { integers } from '../stats/series';
import { fitTokenMap, probeDirection } from './token-probes';

const SHAPE = { layers: 2, width: 8 };

/** Lengths 1–2 are seen. Layer 1 holds the flag in its third column, up to length 3. The other layers are noise. */
function planted(tokenOf = () => 0) {
  const random = seededRandom('planted');
  return integers(1, 1200).map((index) => {
    const [length, value] = [1 + (index % 4), random.int(0, 1)];
    const stream = Float32Array.from({ length: 24 }, () => random.float());
    stream[8 + 2] += 3 * (length <= 3 ? value : random.int(0, 1));
    return { group: String(index), length, seen: length <= 2, token: tokenOf(value), value, stream };
  });
}

test('the map finds the layer that holds a value, and the length at which it is lost', () => {
  const { layer, seen, lengths } = fitTokenMap(planted(), 'flag', SHAPE);
  expect([layer, seen.score, seen.verdict]).toEqual([1, 1, 'above']);
  expect(lengths.map(({ scores }) => scores.map((score) => Number(score > 0.7)).join(''))).toEqual([
    '010',
    '010',
    '010',
    '000',
  ]);
  expect(Math.max(seen.baseline, seen.control)).toBeLessThan(0.8);
});

test('a value that the token gives away, or that is nowhere, is no finding', () => {
  expect(
    fitTokenMap(
      planted((value) => value),
      'flag',
      SHAPE,
    ).seen,
  ).toMatchObject({ baseline: 1, verdict: 'level' });
  const noise = planted().map((token, index, all) => ({ ...token, value: all.at(index - 7).value }));
  expect(fitTokenMap(noise, 'flag', SHAPE).seen.verdict).not.toBe('above');
  expect(fitTokenMap(planted().slice(0, 20), 'flag', SHAPE).missing).toContain('needs 40 labelled tokens');
});

test('the direction points where the value rises, and is as long as the stream’s spread', () => {
  const direction = probeDirection(
    planted().filter(({ seen }) => seen),
    'flag',
    1,
    SHAPE,
  );
  expect(Math.hypot(...direction)).toBeCloseTo(Math.sqrt(9 / 4 + 8 / 12), 1);
  expect(direction[2] / Math.hypot(...direction)).toBeGreaterThan(0.9);
});
