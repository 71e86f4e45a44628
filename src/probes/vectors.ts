export function inner(a: Float64Array, b: Float64Array): number {
  // Two sums, so that each addition need not wait for the last.
  let even = a.length % 2 ? a[0] * b[0] : 0;
  let odd = 0;
  for (let i = a.length % 2; i < a.length; i += 2) {
    even += a[i] * b[i];
    odd += a[i + 1] * b[i + 1];
  }
  return even + odd;
}

export function add(target: Float64Array, factor: number, source: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[i];
}
