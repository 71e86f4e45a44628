const NAME = 'Interruption';

/** A worker or a GPU went away, and a new one may well do the same work. */
export class Interruption extends Error {
  override name = NAME;
}

/** By name, since an error loses its class on the way out of a worker. */
export function isInterruption(error: unknown): boolean {
  return error instanceof Error && error.name === NAME;
}

/** What keeps dying before it has got anywhere is given up. */
const MAX_FRUITLESS_TRIES = 3;

/** Tries again after an interruption. `done` counts what the tries have achieved. */
export async function retrying<T>(attempt: () => Promise<T>, done = () => 0): Promise<T> {
  for (let fruitless = 1; ; fruitless++) {
    const before = done();
    try {
      return await attempt();
    } catch (error) {
      if (done() > before) fruitless = 0;
      if (!isInterruption(error) || fruitless >= MAX_FRUITLESS_TRIES) throw error;
    }
  }
}
