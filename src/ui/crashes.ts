// A run that kills the tab would be resumed, and kill it again, without end. A reload says goodbye, and a crash does not.
import { inBrowser } from './remembered';

const keyOf = (kind: string) => `last-end-of-${kind}`;

export function noteGoodbye(kind: string, id: string | undefined): void {
  if (id) inBrowser.set(keyOf(kind), `left ${id}`);
}

/** For work that was cut off. False after its second crash in a row. */
export function mayRestart(kind: string, id = ''): boolean {
  const last = inBrowser.get(keyOf(kind));
  inBrowser.set(keyOf(kind), last === `left ${id}` ? '' : `crashed ${id}`);
  return last !== `crashed ${id}`;
}
