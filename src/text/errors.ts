/** Anything can be thrown; WASM throws numbers. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What was asked cannot be done, or was called off, and the model is none the worse. */
export class Declined extends Error {}
