export const FLOAT_BYTES: Record<string, number | undefined> = { F32: 4, F16: 2, BF16: 2 };

let halves: Float32Array | undefined;

export function halfToFloat(bits: number): number {
  return (halves ??= Float32Array.from({ length: 2 ** 16 }, (_, index) => float16Value(index)))[bits];
}

/** `type` is F32, F16 or BF16. */
export function toFloat32(buffer: ArrayBuffer, type: string): Float32Array {
  if (type === 'F32') return new Float32Array(buffer);
  const stored = new Uint16Array(buffer);
  const floats = new Float32Array(stored.length);
  const bits = new Uint32Array(floats.buffer);
  if (type === 'BF16') for (let i = 0; i < stored.length; i++) bits[i] = stored[i] << 16;
  else for (let i = 0; i < stored.length; i++) floats[i] = halfToFloat(stored[i]);
  return floats;
}

function float16Value(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
