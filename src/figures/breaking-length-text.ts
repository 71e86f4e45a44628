import type { BreakingLength } from '../stats/breaking-length';

/** Such as "4.6 (4.3 to 5.1)". Where an end lies outside the lengths tested, it says so. */
export function breakingLengthText({
  length,
  low,
  high,
  isAbove,
  isAtChance,
  fallsTowards,
  tested: [first, last],
}: BreakingLength): string {
  if (isAtChance) return 'None: not shown to beat chance';
  const isSure = (low ?? high) === null;
  if (length === null && isAbove) return `${isSure ? 'Holds' : 'May hold'} as far as tested`;
  if (length === null) return `${isSure ? 'Under' : 'Perhaps under'} halfway at every length`;
  const interval = `${low?.toFixed(1) ?? `under ${first}`} to ${high?.toFixed(1) ?? `past ${last}`}`;
  return `${length.toFixed(1)} (${interval})${fallsTowards === 'shorter' ? ', rising' : ''}`;
}
