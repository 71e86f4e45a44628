import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';

export interface Random {
  /** Uniform in [0, 1). */
  float(): number;
  /** Uniform over the integers from `low` to `high`, both included. */
  int(low: number, high: number): number;
  pick<T>(values: readonly T[]): T;
  shuffled<T>(values: readonly T[]): T[];
}

/** A 32-bit hash whose bits all change with any character, so that near keys give unrelated streams. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) {
    hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
    hash ^= hash >>> 15;
  }
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

export const hexHash = (text: string) => (hashText(text) >>> 0).toString(16);

/** The same key gives the same stream on every machine. */
export function seededRandom(...key: (string | number)[]): Random {
  const text = key.join('/');
  const generator = xoroshiro128plusFromState([0, 1, 2, 3].map((word) => hashText(`${word}:${text}`)));
  const float = () => uniformFloat64(generator);
  const int = (low: number, high: number) => low + Math.floor(float() * (high - low + 1));
  return {
    float,
    int,
    pick: (values) => values[int(0, values.length - 1)],
    shuffled(values) {
      const result = [...values];
      for (let i = result.length - 1; i > 0; i--) {
        const j = int(0, i);
        [result[i], result[j]] = [result[j], result[i]];
      }
      return result;
    },
  };
}
