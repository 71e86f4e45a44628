import type { Heap } from '../compute/simd/heap';
import { inner, integers, sum } from '../stats/series';
import type { Architecture } from './architecture';
import { alibiSlopes } from './positions';
import type { Attention } from './network';
import type { PagedCache } from '../compute/wasm/paged-cache';

/** One token of a step that has run. */
export interface Attender {
  position: number;
  /** Layer by layer, as the kernel read them. */
  queries: Float32Array;
  seen: { address: number; position: number }[];
}

/** The kernel never holds a whole softmax, so this works it out again from the queries and the cached keys. */
export function attentionShares(token: Attender, heap: Heap, cache: PagedCache, shape: Architecture): Attention {
  const { layers, heads, keyValueHeads, headWidth, encoding } = shape;
  const slopes = encoding === 'alibi' ? alibiSlopes(heads) : new Float32Array(heads);
  return integers(0, layers - 1).map((layer) =>
    integers(0, heads - 1).map((head) => {
      const query = token.queries.subarray((layer * heads + head) * cache.headStride).subarray(0, headWidth);
      const keys = cache.layerOffset(layer) + Math.floor((head * keyValueHeads) / heads) * cache.headGap;
      const scores = token.seen.map(
        ({ address, position }) =>
          inner(query, heap.floats(address + 4 * keys, headWidth)) / Math.sqrt(headWidth) -
          slopes[head] * (token.position - position),
      );
      const largest = Math.max(...scores);
      const weights = scores.map((score) => Math.exp(score - largest));
      const total = sum(weights);
      const shares = new Float32Array(token.position + 1);
      token.seen.forEach(({ position }, index) => (shares[position] = weights[index] / total));
      return shares;
    }),
  );
}
