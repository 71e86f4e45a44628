const NAME = 'Interruption';

/** A worker or a GPU went away, and a new one may well do the same work. */
export class Interruption extends Error {
  override name = NAME;
}

/** By name, since an error loses its class on the way out of a worker. */
export function isInterruption(error: unknown): boolean {
  return error instanceof Error && error.name === NAME;
}
