/** So that typing, or a press on the main button, is not held up. */
const QUIET_MS = 400;

/** For an effect: starts after a moment, and returns what calls it off, before or after that. */
export function whenQuiet(start: () => (() => void) | undefined): () => void {
  let giveUp: (() => void) | undefined;
  const timer = setTimeout(() => (giveUp = start()), QUIET_MS);
  return () => {
    clearTimeout(timer);
    giveUp?.();
  };
}
