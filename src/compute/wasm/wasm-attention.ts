import { sum } from '../../stats/series';
import type { Program, Step } from '../operations';
import { QUERY_LANES } from '../simd/assembly/layout';
import type { Heap } from '../simd/heap';
import type { Rows } from '../simd/tiled';
import { PagedCache } from './paged-cache';

/** Attention over the cache. A step's lists are written once, and every layer reads them. */
export class WasmAttention {
  readonly cache: PagedCache;
  private readonly regions;
  /** Addresses: where each new token's queries go, and its keys and values; its angles; and the slots that it sees. */
  private lists = { queryTargets: 0, cacheTargets: 0, queries: 0, angles: 0, visible: 0, starts: 0 };

  constructor(
    private readonly heap: Heap,
    private readonly program: Program,
    /** The address of ALiBi's, or 0. */
    private readonly slopes: number,
  ) {
    this.cache = new PagedCache(heap, program);
    this.regions = { lists: heap.region(), queries: heap.region(), angles: heap.region() };
  }

  begin({ tokens, positions, keep, visible }: Step, slotPositions: number[]): void {
    const { heap, cache, regions } = this;
    const { heads, headWidth, anglesAt } = this.program;
    const count = tokens.length;
    const slots = cache.advance(keep, count);
    const queries = regions.queries(count * heads * cache.headStride);

    const angles = anglesAt ? regions.angles(count * headWidth) : 0;
    positions.forEach((position, row) => {
      const own = anglesAt?.(position);
      if (own) heap.floats(angles + 4 * row * headWidth, headWidth).set([...own.map(Math.cos), ...own.map(Math.sin)]);
    });

    const lengths = visible.map(({ length }) => length);
    const size = 3 * count + 1 + (this.slopes ? 2 : 1) * sum(lengths);
    const address = regions.lists(size);
    const words = heap.words(address, size);
    words.set(tokens.map((_, row) => queries + 4 * row * heads * cache.headStride));
    words.set(slots.slice(keep.length), count);
    const first = 3 * count + 1;
    let written = (words[2 * count] = 0);
    for (let row = 0; row < count; row++) {
      for (const slot of visible[row]) words[first + written++] = slots[slot];
      words[2 * count + row + 1] = written;
    }
    if (this.slopes) {
      const distances = visible.flatMap((seen, row) => seen.map((slot) => positions[row] - slotPositions[slot]));
      heap.floats(address + 4 * (first + written), written).set(distances);
    }

    heap.reserveScratch(QUERY_LANES * (2 * cache.headStride + Math.max(...lengths) + 1));
    const [queryTargets, cacheTargets, starts, seen] = [0, count, 2 * count, first].map((word) => address + 4 * word);
    this.lists = { queryTargets, cacheTargets, queries, angles, visible: seen, starts };
  }

  attend(layer: number, queries: Rows, keys: Rows, values: Rows, mixed: Rows): Rows {
    const { heap, lists, slopes } = this;
    const { headStride, headGap, valueGap } = this.cache;
    const { heads, keyValueHeads, headWidth } = this.program;
    const [{ count }, offset] = [mixed, this.cache.layerOffset(layer)];
    const place = ({ address, stride, columns }: Rows, angles: number, ...target: number[]) =>
      heap.run('placeHeads', count, ...target, address, stride, columns / headWidth, headWidth, headStride, angles);
    place(queries, lists.angles, lists.queryTargets, 0, headStride);
    place(keys, lists.angles, lists.cacheTargets, offset, headGap);
    place(values, 0, lists.cacheTargets, offset + valueGap, headGap);
    const operands = [mixed.address, mixed.stride, lists.queries, lists.visible, lists.starts, count, offset];
    heap.run('attend', count * keyValueHeads, ...operands, heads, keyValueHeads, headWidth, headStride, slopes);
    return mixed;
  }
}
