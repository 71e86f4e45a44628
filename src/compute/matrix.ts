import { BLOCK } from './simd/assembly/layout';

export { BLOCK };

/** Bits a weight. 32 is unquantized. */
export const BIT_WIDTHS = [4, 8, 32] as const;
export type Bits = (typeof BIT_WIDTHS)[number];

export interface MatrixShape {
  rows: number;
  columns: number;
  bits: Bits;
}

/**
 * Row-major weights. Unquantized, `bytes` is float32. Quantized, it is one float32 scale a block and then the codes,
 * as MatMulNBits reads them: weight = scale × (code − 2^(bits − 1)), with the first 4-bit code in the low half.
 */
export interface Matrix extends MatrixShape {
  bytes: Uint8Array<ArrayBuffer>;
}

export function isVector(name: string): boolean {
  return /(norm\.weight|\.bias)$/.test(name);
}

export function weight<T>(weights: Map<string, T>, name: string): T {
  const matrix = weights.get(name);
  if (!matrix) throw new Error(`The model has no tensor ${name}.`);
  return matrix;
}

export function matrixBytes({ rows, columns, bits }: MatrixShape): number {
  const weights = rows * columns;
  return (weights * bits) / 8 + (bits === 32 ? 0 : (weights / BLOCK) * 4);
}

export function emptyMatrix({ rows, columns, bits }: MatrixShape): Matrix {
  return { rows, columns, bits, bytes: new Uint8Array(matrixBytes({ rows, columns, bits })) };
}

export function floatsOf({ bytes, rows, columns }: Matrix): Float32Array {
  return new Float32Array(bytes.buffer, bytes.byteOffset, rows * columns);
}

export function quantizedParts({ bytes, rows, columns }: Matrix): { scales: Float32Array; codes: Uint8Array } {
  const blocks = (rows * columns) / BLOCK;
  return { scales: new Float32Array(bytes.buffer, bytes.byteOffset, blocks), codes: bytes.subarray(blocks * 4) };
}

/** Stores whole rows from `firstRow` on, quantizing them if the matrix is. */
export function writeRows(matrix: Matrix, firstRow: number, values: Float32Array): void {
  const offset = firstRow * matrix.columns;
  if (matrix.bits === 32) {
    floatsOf(matrix).set(values, offset);
    return;
  }
  const { scales, codes } = quantizedParts(matrix);
  const zero = 2 ** (matrix.bits - 1);
  const top = 2 * zero - 1;
  for (let start = 0; start < values.length; start += BLOCK) {
    let extreme = 0;
    let magnitude = 0;
    for (let i = start; i < start + BLOCK; i++) {
      // Written so that a NaN becomes the extreme, and shows in the scale instead of rounding to a weight.
      if (!(Math.abs(values[i]) <= magnitude) && !Number.isNaN(extreme)) {
        extreme = values[i];
        magnitude = Math.abs(extreme);
      }
    }
    // Codes reach one step further below zero than above, so the scale's sign puts the extreme weight there.
    const scale = Math.fround(extreme / -zero);
    const inverse = scale === 0 ? 0 : 1 / scale;
    scales[(offset + start) / BLOCK] = scale;
    for (let i = start; i < start + BLOCK; i++) {
      const code = Math.min(top, (values[i] * inverse + zero + 0.5) | 0);
      if (matrix.bits === 8) codes[offset + i] = code;
      else codes[(offset + i) >>> 1] |= code << ((i & 1) * 4);
    }
  }
}

export function readRow(matrix: Matrix, row: number): Float32Array {
  const offset = row * matrix.columns;
  if (matrix.bits === 32) return floatsOf(matrix).slice(offset, offset + matrix.columns);
  const { scales, codes } = quantizedParts(matrix);
  const zero = 2 ** (matrix.bits - 1);
  const values = new Float32Array(matrix.columns);
  for (let column = 0; column < values.length; column++) {
    const i = offset + column;
    const code = matrix.bits === 8 ? codes[i] : (codes[i >>> 1] >> ((i & 1) * 4)) & 15;
    values[column] = scales[Math.floor(i / BLOCK)] * (code - zero);
  }
  return values;
}
