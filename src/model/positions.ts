/** Pretrained models all use RoPE. The others are for models trained here. */
export const POSITION_ENCODINGS = ['rope', 'none', 'learned', 'alibi', 'randomised'] as const;
export type PositionEncoding = (typeof POSITION_ENCODINGS)[number];

export function rotates(encoding: PositionEncoding): boolean {
  return encoding === 'rope' || encoding === 'randomised';
}

/** What each head takes off a score for each position of distance. */
export function alibiSlopes(heads: number): Float32Array<ArrayBuffer> {
  return Float32Array.from({ length: heads }, (_, head) => 2 ** ((-8 * (head + 1)) / heads));
}
