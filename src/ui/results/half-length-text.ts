import type { HalfLength } from '../../stats/half-length';

/** Such as "4.6 (4.3 to 5.1)". Where an end lies outside the lengths tested, it says so. */
export function halfLengthText({
  length,
  low,
  high,
  isAbove,
  fallsTowards,
  tested: [first, last],
}: HalfLength): string {
  if (length === null)
    return `${(low ?? high) === null ? 'Always' : 'Perhaps always'} ${isAbove ? 'above' : 'below'} half`;
  const interval = `${low?.toFixed(1) ?? `under ${first}`} to ${high?.toFixed(1) ?? `past ${last}`}`;
  return `${length.toFixed(1)} (${interval})${fallsTowards === 'shorter' ? ', rising' : ''}`;
}
