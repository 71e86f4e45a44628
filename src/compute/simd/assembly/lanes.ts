/** a × b + c, in one instruction where the browser has relaxed SIMD. */
export function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return ASC_FEATURE_RELAXED_SIMD ? f32x4.relaxed_madd(a, b, c) : f32x4.add(f32x4.mul(a, b), c);
}

export function addEight(address: usize, first: v128, second: v128): void {
  v128.store(address, f32x4.add(v128.load(address), first));
  v128.store(address, f32x4.add(v128.load(address, 16), second), 16);
}

export function laneSum(values: v128): f32 {
  const pairs = f32x4.add(values, f32x4.shuffle(values, values, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** As 2^n × e^r, with |r| ≤ ln 2 / 2 and a Taylor series for e^r. It is within 3e-7, and keeps a NaN. */
export function exponential(exponent: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(exponent, f32x4.splat(-87)), f32x4.splat(87));
  // Adding 1.5 × 2^23 rounds to an integer, and leaves it in the low bits.
  const rounder = f32x4.splat(12582912);
  const rounded = multiplyAdd(x, f32x4.splat(1.442695), rounder);
  const n = f32x4.sub(rounded, rounder);
  // ln 2 in two parts, the first short enough for an exact product.
  const r = multiplyAdd(n, f32x4.splat(-3.1946183e-5), multiplyAdd(n, f32x4.splat(-0.693115234375), x));
  let series = multiplyAdd(r, f32x4.splat(1.0 / 720), f32x4.splat(1.0 / 120));
  series = multiplyAdd(r, series, f32x4.splat(1.0 / 24));
  series = multiplyAdd(r, series, f32x4.splat(1.0 / 6));
  series = multiplyAdd(r, series, f32x4.splat(0.5));
  series = multiplyAdd(r, series, f32x4.splat(1));
  series = multiplyAdd(r, series, f32x4.splat(1));
  return f32x4.mul(series, i32x4.shl(i32x4.add(rounded, i32x4.splat(127)), 23));
}

/** The address of a four-byte value. */
export function at(base: usize, index: i32): usize {
  return base + (usize(index) << 2);
}
