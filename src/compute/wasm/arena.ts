import type { Heap } from '../simd/heap';
import { strideOf, type Rows } from '../simd/tiled';

const LEAST_CHUNK_WORDS = 2 ** 20;
/** What is left at a chunk's end is wasted, so a chunk holds several values like the one that needed it. */
const VALUES_IN_CHUNK = 4;

export interface Mark {
  chunk: number;
  used: number;
  words: number;
}

/** A stack of values in a heap. Going back to a mark frees all that came after it. */
export class Arena {
  mark: Mark = { chunk: 0, used: 0, words: 0 };
  private readonly chunks: { address: number; words: number }[] = [];

  constructor(private readonly heap: Heap) {}

  /** Only their padding is sure to be zeros. */
  rows(columns: number, count: number): Rows {
    const stride = strideOf(columns);
    const words = stride * count;
    let { chunk, used } = this.mark;
    for (; chunk < this.chunks.length && used + words > this.chunks[chunk].words; used = 0) chunk++;
    if (chunk === this.chunks.length) {
      const size = Math.max(LEAST_CHUNK_WORDS, VALUES_IN_CHUNK * words);
      this.chunks.push({ address: this.heap.allocate(size), words: size });
    }
    this.mark = { chunk, used: used + words, words: this.mark.words + words };
    const address = this.chunks[chunk].address + 4 * used;
    if (stride > columns) this.heap.floats(address, words).fill(0);
    return { address, count, columns, stride };
  }
}
