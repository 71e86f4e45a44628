import { BLOCK, quantizedParts, writeRows, type Matrix } from '../../model/matrix';
import { halfToFloat, toFloat32 } from '../floats';

interface BlockType {
  weights: number;
  bytes: number;
  /** Writes the weights of the block at `at` to `values`, from `first` on. Absent for plain floats. */
  decode?: (bytes: Uint8Array, at: number, values: Float32Array, first: number) => void;
}

const halfAt = (bytes: Uint8Array, at: number) => halfToFloat(bytes[at] | (bytes[at + 1] << 8));
const signed = (byte: number) => (byte << 24) >> 24;

/** Sixteen bytes hold a block's first sixteen codes in their low halves, and the rest in their high halves. */
const nibble = (bytes: Uint8Array, at: number, i: number) => (bytes[at + (i & 15)] >> (i < 16 ? 0 : 4)) & 15;

/** The types in Q8_0 and Q4_0 files. The latter may keep a few tensors in Q4_1 or Q6_K. */
const BLOCK_TYPES: Record<string, BlockType | undefined> = {
  F32: { weights: 1, bytes: 4 },
  F16: { weights: 1, bytes: 2 },
  BF16: { weights: 1, bytes: 2 },
  Q8_0: {
    weights: 32,
    bytes: 34,
    decode(bytes, at, values, first) {
      const scale = halfAt(bytes, at);
      for (let i = 0; i < 32; i++) values[first + i] = scale * signed(bytes[at + 2 + i]);
    },
  },
  Q4_0: {
    weights: 32,
    bytes: 18,
    decode(bytes, at, values, first) {
      const scale = halfAt(bytes, at);
      for (let i = 0; i < 32; i++) values[first + i] = scale * (nibble(bytes, at + 2, i) - 8);
    },
  },
  Q4_1: {
    weights: 32,
    bytes: 20,
    decode(bytes, at, values, first) {
      const [scale, least] = [halfAt(bytes, at), halfAt(bytes, at + 2)];
      for (let i = 0; i < 32; i++) values[first + i] = scale * nibble(bytes, at + 4, i) + least;
    },
  },
  // 128 bytes of low four bits, 64 of high two bits, a signed factor for every sixteen weights, and the scale.
  Q6_K: {
    weights: 256,
    bytes: 210,
    decode(bytes, at, values, first) {
      const scale = halfAt(bytes, at + 208);
      for (let i = 0; i < 256; i++) {
        const half = i >> 7;
        const low = (bytes[at + 64 * half + (i & 63)] >> (i & 64 ? 4 : 0)) & 15;
        const high = (bytes[at + 128 + 32 * half + (i & 31)] >> (2 * ((i >> 5) & 3))) & 3;
        values[first + i] = scale * signed(bytes[at + 192 + (i >> 4)]) * ((low | (high << 4)) - 32);
      }
    },
  },
};

/** Undefined for a type that is not read, or a row that is not whole blocks. */
export function storedBytes(type: string, weights: number): number | undefined {
  const block = BLOCK_TYPES[type];
  return block && weights % block.weights === 0 ? (weights / block.weights) * block.bytes : undefined;
}

export function decodeBlocks(type: string, bytes: Uint8Array<ArrayBuffer>): Float32Array {
  const block = BLOCK_TYPES[type];
  if (!block?.decode) return toFloat32(bytes.slice().buffer, type);
  const values = new Float32Array((bytes.length / block.bytes) * block.weights);
  for (let at = 0, first = 0; at < bytes.length; at += block.bytes, first += block.weights) {
    block.decode(bytes, at, values, first);
  }
  return values;
}

/** Q8_0 and Q4_0 are the matrix's own kind of block, so their codes carry over. Other types are rounded again. */
export function writeStoredRow(matrix: Matrix, row: number, type: string, bytes: Uint8Array<ArrayBuffer>): void {
  const isExact = (type === 'Q8_0' && matrix.bits === 8) || (type === 'Q4_0' && matrix.bits !== 32);
  if (!isExact) {
    writeRows(matrix, row, decodeBlocks(type, bytes));
    return;
  }
  const { scales, codes } = quantizedParts(matrix);
  const blockBytes = bytes.length / (matrix.columns / BLOCK);
  for (let at = 0, first = row * matrix.columns; at < bytes.length; at += blockBytes, first += BLOCK) {
    scales[first / BLOCK] = halfAt(bytes, at);
    if (type === 'Q8_0') for (let i = 0; i < BLOCK; i++) codes[first + i] = bytes[at + 2 + i] ^ 128;
    else if (matrix.bits === 8) for (let i = 0; i < BLOCK; i++) codes[first + i] = nibble(bytes, at + 2, i) + 120;
    else {
      for (let i = 0; i < BLOCK; i += 2) {
        codes[(first + i) / 2] = nibble(bytes, at + 2, i) | (nibble(bytes, at + 2, i + 1) << 4);
      }
    }
  }
}
