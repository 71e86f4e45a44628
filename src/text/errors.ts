/** Anything can be thrown; WASM throws numbers. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
