import type { Heap } from '../simd/heap';
import { inputTiler, rowSpace, strideOf, TiledMatrix, type Rows, type TiledInputs } from '../simd/tiled';
import { floatsOf, readRow, type Bits, type Matrix } from '../matrix';
import { isVector, lowRankNames, weight } from '../../model/weights';

/** A model's tensors in a heap, in the layout that the kernels read. */
export class WasmWeights {
  private readonly matrices = new Map<string, TiledMatrix>();
  private readonly vectors = new Map<string, number>();
  private readonly lowRankSpaces = new Map<number, (count: number) => Rows>();
  private readonly tileLowRank: (inputs: Rows) => TiledInputs;

  constructor(private readonly heap: Heap) {
    this.tileLowRank = inputTiler(heap);
  }

  put(name: string, matrix: Matrix): void {
    const { rows, columns, bits, bytes } = matrix;
    if (isVector(name)) {
      this.vectors.set(name, this.placeVector(floatsOf(matrix)));
      return;
    }
    const tiled = new TiledMatrix(this.heap, rows, columns, bits);
    tiled.write(new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4));
    this.matrices.set(name, tiled);
  }

  placeVector(values: Float32Array): number {
    const address = this.heap.allocate(strideOf(values.length));
    this.heap.floats(address, values.length).set(values);
    return address;
  }

  /** Its address, or 0 if the model has none. */
  vector(name: string): number {
    return this.vectors.get(name) ?? 0;
  }

  matrix(name: string): TiledMatrix {
    return weight(this.matrices, name);
  }

  row(name: string, row: number): Float32Array {
    const matrix = this.matrix(name);
    const bytes = new Uint8Array(matrix.readRow(row).buffer);
    return readRow({ rows: 1, columns: matrix.columns, bits: matrix.bits as Bits, bytes }, 0);
  }

  linear(name: string, inputs: TiledInputs, outputs: Rows, adds = false): Rows {
    this.matrix(`${name}.weight`).multiply(inputs, outputs, { adds, bias: this.vector(`${name}.bias`) });
    const [down, up] = lowRankNames(name).map((part) => this.matrices.get(part));
    if (!down || !up) return outputs;
    const space = this.lowRankSpaces.get(down.rows) ?? rowSpace(this.heap, down.rows);
    this.lowRankSpaces.set(down.rows, space);
    return up.multiply(this.tileLowRank(down.multiply(inputs, space(inputs.count))), outputs, { adds: true });
  }
}
