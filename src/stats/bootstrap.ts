import type { Random } from './random';

/** Draws groups with replacement. Each resample says how many times each item counts. */
export function groupResamples(groups: readonly string[], count: number, random: Random): Uint16Array[] {
  const numbers = new Map([...new Set(groups)].map((group, number) => [group, number]));
  const groupOfItem = Uint32Array.from(groups, (group) => numbers.get(group) ?? 0);
  return Array.from({ length: count }, () => {
    const draws = new Uint16Array(numbers.size);
    for (let draw = 0; draw < numbers.size; draw++) draws[random.int(0, numbers.size - 1)]++;
    return new Uint16Array(groups.length).map((_, item) => draws[groupOfItem[item]]);
  });
}
