import type { Dimensions } from '../operations';
import { PAGE_SLOTS } from '../simd/assembly/layout';
import type { Heap } from '../simd/heap';
import { strideOf } from '../simd/tiled';

/**
 * Keys and values by slot. A page is laid out as [layer, key or value, head, slot, dimension], and a slot is known by
 * the address of its first head. Nothing is ever moved: a finished item's slots go to the next tokens.
 */
export class PagedCache {
  /** In floats, as are the gaps. */
  readonly headStride: number;
  readonly headGap: number;
  /** From a layer's keys to its values. */
  readonly valueGap: number;
  private slots: number[] = [];
  private readonly free: number[] = [];

  constructor(
    private readonly heap: Heap,
    private readonly dimensions: Dimensions,
  ) {
    this.headStride = strideOf(dimensions.headWidth);
    this.headGap = PAGE_SLOTS * this.headStride;
    this.valueGap = dimensions.keyValueHeads * this.headGap;
  }

  layerOffset(layer: number): number {
    return 2 * layer * this.valueGap;
  }

  key(layer: number, head: number, slot: number): Float32Array {
    const offset = this.layerOffset(layer) + head * this.headGap;
    return this.heap.floats(this.slots[slot] + 4 * offset, this.dimensions.headWidth);
  }

  /** The addresses of the kept slots, and then of the added ones. */
  advance(keep: number[], added: number): number[] {
    const isKept = new Uint8Array(this.slots.length);
    for (const slot of keep) isKept[slot] = 1;
    // Backwards, so that neighbouring tokens get neighbouring slots again.
    for (let slot = isKept.length - 1; slot >= 0; slot--) if (!isKept[slot]) this.free.push(this.slots[slot]);
    this.slots = keep.map((slot) => this.slots[slot]);
    for (let count = 0; count < added; count++) this.slots.push(this.free.pop() ?? this.addPage());
    return this.slots;
  }

  /** Returns its first slot. */
  private addPage(): number {
    const page = this.heap.allocate(this.layerOffset(this.dimensions.layers));
    for (let slot = PAGE_SLOTS - 1; slot > 0; slot--) this.free.push(page + 4 * slot * this.headStride);
    return page;
  }
}
