import { emptyMatrix, writeRows } from '../compute/matrix';
import { seededRandom } from '../stats/random';
import type { Network } from './network';
import type { Layout } from './weights';

/** Rows are stretches of one pool of numbers, since drawing each weight would take longer than any check. */
const POOL = 2 ** 16;

/** Gives a network the same made-up weights every time, for checks and timings that download nothing. */
export async function putSeededWeights(network: Network, { shapes }: Layout): Promise<void> {
  const random = seededRandom('seeded weights');
  const noise = Float32Array.from({ length: POOL }, () => 2 * random.float() - 1);
  for (const [name, shape] of shapes) {
    const matrix = emptyMatrix(shape);
    // Products then keep about the size of their inputs, at any width.
    const centre = name.endsWith('norm.weight') ? 1 : 0;
    const spread = 2 / Math.sqrt(shape.columns);
    const pool = noise.map((value) => centre + spread * value);
    for (let row = 0; row < shape.rows; row++) {
      const start = random.int(0, POOL - shape.columns);
      writeRows(matrix, row, pool.subarray(start, start + shape.columns));
    }
    await network.put(name, matrix);
  }
}
