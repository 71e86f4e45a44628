const MIN_MATCH = 2;
const MAX_MATCH = 8;

/**
 * A guess at the next tokens: what followed the longest earlier match of the last ones, the latest on a tie.
 * A longer match is likelier to go on, so it earns a longer guess.
 */
export function draftAfter(tokens: number[], most: number): number[] {
  const last = tokens.length - 1;
  let matched = 0;
  let matchEnd = 0;
  for (let end = last - 1; end >= 0 && matched < MAX_MATCH; end--) {
    let length = 0;
    while (length <= end && length < MAX_MATCH && tokens[end - length] === tokens[last - length]) length++;
    if (length > matched) {
      matched = length;
      matchEnd = end;
    }
  }
  if (matched < MIN_MATCH) return [];
  const draft: number[] = [];
  const period = last - matchEnd;
  // An answer that repeats itself is guessed past its own end.
  while (draft.length < Math.min(most, matched - 1)) draft.push(tokens[matchEnd + 1 + (draft.length % period)]);
  return draft;
}
