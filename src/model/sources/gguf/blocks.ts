import { BLOCK, quantizedParts, writeRows, type Matrix } from '../../../compute/matrix';
import { FLOAT_BYTES, toFloat32 } from '../floats';
import { BLOCK_TYPES, GROUP, unpack, type Unpacked } from './block-types';

/** How many finer steps are tried for a block with an offset. */
const STEPS_TRIED = 12;

/** Undefined for a type that is not read, or a row that is not whole blocks. */
export function storedBytes(type: string, weights: number): number | undefined {
  const block = BLOCK_TYPES[type] ?? { weights: 1, bytes: FLOAT_BYTES[type] };
  return block.bytes && weights % block.weights === 0 ? (weights / block.weights) * block.bytes : undefined;
}

export function isCoarse(type: string): boolean {
  return type !== 'Q8_0' && type in BLOCK_TYPES;
}

function valuesOf({ codes, steps, offsets }: Unpacked): Float32Array {
  const values = new Float32Array(codes.length);
  for (let group = 0, i = 0; group < steps.length; group++) {
    for (const end = i + GROUP; i < end; i++) values[i] = steps[group] * codes[i] + offsets[group];
  }
  return values;
}

export function decodeBlocks(type: string, bytes: Uint8Array<ArrayBuffer>): Float32Array {
  const block = BLOCK_TYPES[type];
  return block ? valuesOf(unpack(block, bytes)) : toFloat32(bytes.slice().buffer, type);
}

/** Writes the stored bytes of whole rows, from `row` on. At 8 bits every quantized type keeps its levels, and at 4 bits Q4_0 does. */
export function writeStoredRows(matrix: Matrix, row: number, type: string, bytes: Uint8Array<ArrayBuffer>): void {
  const block = BLOCK_TYPES[type];
  if (!block || (matrix.bits !== 8 && !(matrix.bits === 4 && type === 'Q4_0'))) {
    writeRows(matrix, row, decodeBlocks(type, bytes));
    return;
  }
  const unpacked = unpack(block, bytes);
  const { codes: part, steps, offsets } = unpacked;
  const { scales, codes } = quantizedParts(matrix);
  const start = row * matrix.columns;
  let values: Float32Array | undefined;
  for (let first = 0, group = 0; first < part.length; first += BLOCK, group += 2) {
    const isExact = steps[group] === steps[group + 1] && offsets[group] === 0 && offsets[group + 1] === 0;
    const end = first + BLOCK;
    let scale = steps[group];
    if (matrix.bits === 4)
      for (let i = first; i < end; i += 2) codes[(start + i) / 2] = (part[i] + 8) | ((part[i + 1] + 8) << 4);
    else if (isExact) for (let i = first; i < end; i++) codes[start + i] = part[i] + 128;
    else {
      scale = finerScale(unpacked, (values ??= valuesOf(unpacked)), first);
      const inverse = scale && 1 / scale;
      // A byte drops the fraction, so this rounds.
      for (let i = first; i < end; i++) codes[start + i] = values[i] * inverse + 128.5;
    }
    scales[(start + first) / BLOCK] = scale;
  }
}

/**
 * An 8-bit scale for a block that has an offset or two steps. It divides the larger step, so that those levels keep
 * their spacing exactly, and of such scales it is the one that comes nearest to dividing the offset too.
 */
function finerScale({ steps, offsets }: Unpacked, values: Float32Array, first: number): number {
  let largest = 0;
  for (let i = first; i < first + BLOCK; i++) largest = Math.max(largest, Math.abs(values[i]));
  const group = first / GROUP + Number(Math.abs(steps[first / GROUP + 1]) > Math.abs(steps[first / GROUP]));
  const step = Math.abs(steps[group]);
  const most = largest && Math.floor((127 * step) / largest);
  let best = largest / 127;
  let leastMiss = Infinity;
  for (let parts = most; parts > Math.max(most / 3, most - STEPS_TRIED); parts--) {
    const scale = step / parts;
    const miss = Math.abs(offsets[group] - scale * Math.round(offsets[group] / scale));
    if (miss < leastMiss) {
      best = scale;
      leastMiss = miss;
    }
  }
  return best;
}
