import { sum } from '../../stats/series';
import { distanceOf, type Program, type Rotation, type Step } from '../operations';
import { QUERY_LANES } from '../simd/assembly/layout';
import type { Heap } from '../simd/heap';
import type { Rows } from '../simd/tiled';
import { PagedCache } from './paged-cache';

/** The arrays that `attendBackward` works in, the first of which holds the queries. */
const BACKWARD_PARTS = 5;

/** Attention over the cache. A step's lists are written once, and every layer reads them. */
export class WasmAttention {
  readonly cache: PagedCache;
  private readonly regions;
  /** Addresses: where each new token's queries go, and its keys and values; its angles; and the slots that it sees. */
  private lists = {
    queryTargets: 0,
    cacheTargets: 0,
    queries: 0,
    angles: 0,
    visible: 0,
    starts: 0,
    distances: 0,
    seenTokens: 0,
  };
  /** For inference and for training, by position: its cosines, then its sines. */
  private readonly waves: (Float32Array | undefined)[][] = [[], []];

  constructor(
    private readonly heap: Heap,
    private readonly program: Program,
    /** The address of ALiBi's, or 0. */
    private readonly alibiSlopes: number,
  ) {
    this.cache = new PagedCache(heap, program);
    this.regions = { lists: heap.region(), queries: heap.region(), angles: heap.region() };
  }

  begin({ tokens, positions, keep, visible }: Step, slotPlaces: number[], goesBack: boolean): void {
    const { heap, cache, regions, program } = this;
    const { width, heads, headWidth, rotationAt } = program;
    const count = tokens.length;
    const slots = cache.advance(keep, count);
    const queries = regions.queries((goesBack ? BACKWARD_PARTS : 1) * count * heads * cache.headStride);

    const angles = rotationAt ? regions.angles(count * headWidth) : 0;
    if (rotationAt) {
      const wavesOf = ({ cos, sin }: Rotation) => Float32Array.from([...cos, ...sin]);
      const floats = heap.floats(angles, count * headWidth);
      const waves = this.waves[Number(goesBack)];
      positions.forEach((at, row) => floats.set((waves[at] ??= wavesOf(rotationAt(at, goesBack))), row * headWidth));
    }

    const lengths = visible.map(({ length }) => length);
    const isBiased = this.alibiSlopes > 0 || program.biasesOf !== undefined;
    const size = 3 * count + 1 + (1 + Number(isBiased) + Number(goesBack)) * sum(lengths);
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
    const gaps = heap.floats(address + 4 * (first + written), isBiased ? written : 0);
    for (let row = 0, next = 0; isBiased && row < count; row++)
      for (const slot of visible[row])
        gaps[next++] = distanceOf(program, slotPlaces[keep.length + row], slotPlaces[slot]);
    for (let row = 0; goesBack && row < count; row++) words.set(visible[row], size - written + words[2 * count + row]);

    heap.reserveScratch(Math.max(width, QUERY_LANES * (2 * cache.headStride + Math.max(...lengths) + 1)));
    const queryTargets = address;
    const cacheTargets = address + 4 * count;
    const starts = address + 8 * count;
    const seen = address + 4 * first;
    const distances = address + 4 * (first + written);
    const seenTokens = address + 4 * (size - written);
    this.lists = { queryTargets, cacheTargets, queries, angles, visible: seen, starts, distances, seenTokens };
  }

  /** `biases` is the address of the layer's, or 0. */
  attend(layer: number, [queries, keys, values]: Rows[], biases: number, mixed: Rows): Rows {
    const { heap, lists, alibiSlopes } = this;
    const { headStride, headGap, valueGap } = this.cache;
    const { heads, keyValueHeads, headWidth } = this.program;
    const { count } = mixed;
    const offset = this.cache.layerOffset(layer);
    this.place(queries, lists.angles, lists.queryTargets, 0, headStride);
    this.place(keys, lists.angles, lists.cacheTargets, offset, headGap);
    this.place(values, 0, lists.cacheTargets, offset + valueGap, headGap);
    const operands = [mixed.address, mixed.stride, lists.queries, lists.visible, lists.starts, count, offset];
    heap.run(
      'attend',
      count * keyValueHeads,
      ...operands,
      heads,
      keyValueHeads,
      headWidth,
      headStride,
      alibiSlopes,
      biases,
    );
    return mixed;
  }

  /**
   * Writes the gradients of the queries, keys and values, and adds to those of any biases. The cache must still hold the
   * layer's keys and values.
   */
  attendBackward(
    layer: number,
    queries: Rows,
    grads: Rows,
    outputs: Rows[],
    biases?: { address: number; grads: Rows },
  ): void {
    const { heap, lists, cache } = this;
    const { heads, keyValueHeads, headWidth } = this.program;
    const { count } = grads;
    const { headStride } = cache;
    const part = count * heads * headStride;
    this.place(queries, lists.angles, lists.queryTargets, 0, headStride);
    this.place(grads, 0, lists.queryTargets, part, headStride);
    const operands = [
      lists.queries,
      lists.cacheTargets,
      lists.seenTokens,
      lists.starts,
      count,
      cache.layerOffset(layer),
    ];
    const biasing = [
      this.alibiSlopes,
      lists.distances,
      biases?.address ?? 0,
      biases?.grads.address ?? 0,
      biases?.grads.stride ?? 0,
    ];
    heap.run('attendBackward', heads, ...operands, heads, keyValueHeads, headWidth, headStride, ...biasing);
    outputs.forEach(({ address, stride, columns }, index) => {
      const headCount = columns / headWidth;
      const sums = lists.queries + 4 * (2 + index) * part;
      const shape = [count, headCount, heads / headCount, headWidth, headStride];
      heap.run('gatherHeads', count, address, stride, sums, ...shape, index < 2 ? lists.angles : 0);
    });
  }

  private place({ address, stride, columns, count }: Rows, angles: number, ...target: number[]): void {
    const { headWidth } = this.program;
    const { headStride } = this.cache;
    this.heap.run('placeHeads', count, ...target, address, stride, columns / headWidth, headWidth, headStride, angles);
  }
}
