import type { Observation } from '../../src/probes/curve';
import { seededRandom } from '../../src/stats/random';
import { integers, sum } from '../../src/stats/series';

export const SYNTHETIC_LAYERS = 3;
/** Fewer items than dimensions, and more. */
export const SCIKIT_CASES = { wide: { items: 120, width: 200 }, tall: { items: 240, width: 24 } };

/**
 * Seeded observations in groups of three. Layer 0 is constant, layer 1 is noise, and layers 2 and 3 hold a weak and
 * a strong signal for every target. One dimension is in the thousands, as some of Qwen's are.
 */
export function syntheticObservations({ items, width }: { items: number; width: number }, seed = 1): Observation[] {
  const random = seededRandom('observations', seed);
  const noise = () => sum(integers(1, 12).map(() => random.float())) - 6;
  return integers(0, items - 1).map((item) => {
    const [type, length] = [random.int(1, 4), random.int(0, 5)];
    const correctness = Number(random.float() > 0.25 + 0.12 * length);
    const signals = [correctness, length / 3, ...[1, 2, 3, 4].map((other) => Number(type === other))];
    const row = (strength: number) =>
      integers(0, width - 1).map((j) => (noise() + strength * (j < 18 ? signals[j % 6] : 0)) * (j === 0 ? 3000 : 1));
    const activations = Float32Array.from([...integers(1, width), ...row(0), ...row(1), ...row(3)]);
    return {
      order: item,
      group: `g${Math.floor(item / 3)}`,
      labels: { correctness, type, length },
      promptTokens: 40 + 7 * length + random.int(0, 9),
      form: type <= 2 ? 'O' : 'I',
      confidence: { mean: correctness + noise(), min: noise() },
      activations: { prompt: activations, answer: activations },
    };
  });
}

/** Items in groups of two, with no signal at any layer. */
export function noiseItems(count: number, seed: number, shareRight = 0.5) {
  const random = seededRandom('noise', seed);
  const items = integers(0, count - 1).map((index) => ({
    group: `g${Math.floor(index / 2)}`,
    labels: { correctness: Number(random.float() < shareRight), type: 1, length: random.int(1, 8) },
    promptTokens: 50,
    form: '',
    confidence: { mean: random.float(), min: random.float() },
    rows: integers(0, 3).map(() => Float32Array.from({ length: 48 }, () => random.float() + random.float() - 1)),
  }));
  return {
    items,
    source: { layers: [1, 2, 3], rowOf: (item: (typeof items)[number], layer: number) => item.rows[layer] },
  };
}

/**
 * Three parts of `noiseItems`, with weak signals that they partly share, and one dimension in the thousands. Knockout
 * takes every other item's signal away.
 */
export function transferCase() {
  return noiseItems(270, 1).items.map(({ rows, ...item }, index) => {
    const part = Math.floor(index / 90);
    const passWith = (strength: number) =>
      Float32Array.from(
        rows.flatMap((row, layer) =>
          Array.from(row, (value, column) => {
            const signal =
              layer > 1 && column >= 2 * part && column < 2 * part + 5 ? strength * item.labels.correctness : 0;
            return (value + signal) * (column === 0 ? 3000 : 1);
          }),
        ),
      );
    return { ...item, index, part, ordinary: passWith(0.35), knockedOut: passWith(index % 2 ? 0 : 0.35) };
  });
}
