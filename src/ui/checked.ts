import { messageOf } from '../text/errors';

/** Settings as parsed, or what is wrong with them. */
interface Checked<T> {
  valid?: T;
  problem?: string;
}

export function check<T>(parse: () => T): Checked<T> {
  try {
    return { valid: parse() };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

export function validOf<T>({ valid, problem }: { valid?: T; problem?: string }): T {
  if (valid === undefined) throw new Error(problem);
  return valid;
}
