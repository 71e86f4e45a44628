import { floatsOf, isVector, readRow, weight, type Bits, type Matrix } from '../matrix';
import type { Heap } from '../simd/heap';
import { strideOf, TiledMatrix } from '../simd/tiled';

/** A model's tensors in a heap, in the layout that the kernels read. */
export class WasmWeights {
  private readonly matrices = new Map<string, TiledMatrix>();
  private readonly vectors = new Map<string, number>();

  constructor(private readonly heap: Heap) {}

  put(name: string, matrix: Matrix): void {
    const { rows, columns, bits, bytes } = matrix;
    if (isVector(name)) {
      this.vectors.set(name, this.placeVector(floatsOf(matrix), this.vectors.get(name)));
      return;
    }
    const tiled = this.matrices.get(name) ?? new TiledMatrix(this.heap, rows, columns, bits);
    tiled.write(new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4));
    this.matrices.set(name, tiled);
  }

  placeVector(values: Float32Array, address = this.heap.allocate(strideOf(values.length))): number {
    this.heap.floats(address, values.length).set(values);
    return address;
  }

  /** Its address. */
  vector(name: string): number {
    return weight(this.vectors, name);
  }

  matrix(name: string): TiledMatrix {
    return weight(this.matrices, name);
  }

  row(name: string, row: number): Float32Array {
    const matrix = this.matrix(name);
    const bytes = new Uint8Array(matrix.readRow(row).buffer);
    return readRow({ rows: 1, columns: matrix.columns, bits: matrix.bits as Bits, bytes }, 0);
  }
}
