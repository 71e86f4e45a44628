/** Something that the user can put right. It exits with 2. */
export class InputError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs a step whose every failure is the input's fault, and says where. */
export async function blameInput<T>(where: string, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (cause) {
    throw new InputError(where ? `${where}: ${messageOf(cause)}` : messageOf(cause), { cause });
  }
}
