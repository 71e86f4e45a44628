import { halfToFloat } from '../floats';

/** No type has fewer weights to a step. */
export const GROUP = 16;

/** A weight is its group's step times its code, plus its group's offset. */
export interface Unpacked {
  codes: Int8Array;
  steps: Float32Array;
  offsets: Float32Array;
}

/** Some bits of every code. From `at` on, each run of `run` bytes holds that many in its lowest bits, as many in the next, and so on. */
type Field = [at: number, bits: number, run: number];
/** Of the `group`th group of the block at `at`. */
type Read = (bytes: Uint8Array, at: number, group: number) => number;

export interface BlockType {
  weights: number;
  bytes: number;
  /** A code's low bits, and then its high ones. */
  fields: Field[];
  /** What a code of no set bits stands for. */
  least?: number;
  /** What each code stands for, where the levels are uneven. */
  levels?: number[];
  step: Read;
  offset?: Read;
}

export function unpack(type: BlockType, bytes: Uint8Array): Unpacked {
  const { weights, fields, least = 0, levels, step, offset } = type;
  const count = (bytes.length / type.bytes) * weights;
  const codes = new Int8Array(count);
  const steps = new Float32Array(count / GROUP);
  const offsets = new Float32Array(count / GROUP);
  let lower = 0;
  codes.fill(least);
  for (const field of fields) {
    addField(codes, bytes, type, field, lower);
    lower += field[1];
  }
  if (levels) for (let i = 0; i < count; i++) codes[i] = levels[codes[i]];
  for (let at = 0, place = 0; at < bytes.length; at += type.bytes) {
    for (let group = 0; group < weights / GROUP; group++, place++) {
      steps[place] = step(bytes, at, group);
      if (offset) offsets[place] = offset(bytes, at, group);
    }
  }
  return { codes, steps, offsets };
}

/** Every weight of a model passes through this loop. */
function addField(codes: Int8Array, bytes: Uint8Array, type: BlockType, [at, bits, run]: Field, lower: number): void {
  const mask = (1 << bits) - 1;
  const allBits = (type.weights / run) * bits;
  for (let block = at, place = 0; block < bytes.length; block += type.bytes) {
    for (let bit = 0; bit < allBits; bit += bits) {
      const first = block + (bit >> 3) * run;
      for (let byte = first; byte < first + run; byte++) codes[place++] += ((bytes[byte] >> (bit & 7)) & mask) << lower;
    }
  }
}

const half = (bytes: Uint8Array, at: number) => halfToFloat(bytes[at] | (bytes[at + 1] << 8));

/** The `index`th value of a field. */
function field(bytes: Uint8Array, at: number, index: number, bits: number, run: number): number {
  const plane = (index / run) | 0;
  const shift = plane * bits;
  return (bytes[at + (shift >> 3) * run + index - plane * run] >> (shift & 7)) & ((1 << bits) - 1);
}

/** Q4_K and Q5_K pack eight steps and then eight offsets, six bits each, into twelve bytes. */
function sixBits(bytes: Uint8Array, at: number, index: number, isOffset: number): number {
  const byte = bytes[at + 4 * isOffset + (index & 3)];
  return index < 4 ? byte & 63 : ((bytes[at + 4 + index] >> (4 * isOffset)) & 15) | ((byte >> 6) << 4);
}
const kStep: Read = (b, at, group) => half(b, at) * sixBits(b, at + 4, group >> 1, 0);
const kOffset: Read = (b, at, group) => -half(b, at + 2) * sixBits(b, at + 4, group >> 1, 1);
const secondHalf: Read = (b, at) => half(b, at + 2);
const UNEVEN_LEVELS = [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113];

/** The layouts are ggml's. A K-quant file falls back to the 32-weight types for rows that are no multiple of 256. */
// prettier-ignore
export const BLOCK_TYPES: Record<string, BlockType | undefined> = {
  Q8_0: { weights: 32, bytes: 34, fields: [[2, 8, 32]], step: half },
  Q4_0: { weights: 32, bytes: 18, fields: [[2, 4, 16]], least: -8, step: half },
  Q4_1: { weights: 32, bytes: 20, fields: [[4, 4, 16]], step: half, offset: secondHalf },
  Q5_0: { weights: 32, bytes: 22, fields: [[6, 4, 16], [2, 1, 1]], least: -16, step: half },
  Q5_1: { weights: 32, bytes: 24, fields: [[8, 4, 16], [4, 1, 1]], step: half, offset: secondHalf },
  Q2_K: {
    weights: 256, bytes: 84, fields: [[16, 2, 32]],
    step: (b, at, group) => half(b, at + 80) * (b[at + group] & 15),
    offset: (b, at, group) => -half(b, at + 82) * (b[at + group] >> 4),
  },
  Q3_K: {
    weights: 256, bytes: 110, fields: [[32, 2, 32], [0, 1, 32]], least: -4,
    step: (b, at, group) =>
      half(b, at + 108) * ((field(b, at + 96, group, 4, 8) | (field(b, at + 104, group, 2, 4) << 4)) - 32),
  },
  Q4_K: { weights: 256, bytes: 144, fields: [[16, 4, 32]], step: kStep, offset: kOffset },
  Q5_K: { weights: 256, bytes: 176, fields: [[48, 4, 32], [16, 1, 32]], step: kStep, offset: kOffset },
  Q6_K: {
    weights: 256, bytes: 210, fields: [[0, 4, 64], [128, 2, 32]], least: -32,
    step: (b, at, group) => half(b, at + 208) * ((b[at + 192 + group] << 24) >> 24),
  },
  IQ4_NL: { weights: 32, bytes: 18, fields: [[2, 4, 16]], levels: UNEVEN_LEVELS, step: half },
  IQ4_XS: {
    weights: 256, bytes: 136, fields: [[8, 4, 16]], levels: UNEVEN_LEVELS,
    step: (b, at, group) =>
      half(b, at) * ((field(b, at + 4, group >> 1, 4, 1) | (field(b, at + 2, group >> 1, 2, 1) << 4)) - 32),
  },
};
