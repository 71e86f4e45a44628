import { messageOf } from '../text/errors';

/** Something that the user can put right. It exits with 2. */
export class InputError extends Error {}

/** The exit code after Ctrl-C. */
export const INTERRUPTED = 130;

export class Interrupted extends Error {}

/** Runs a step whose every failure is the input's fault, and says where. */
export async function blameInput<T>(where: string, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    throw new InputError(where ? `${where}: ${messageOf(cause)}` : messageOf(cause), { cause });
  }
}
