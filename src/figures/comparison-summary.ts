import type { Comparison } from '../analysis/compare';
import { isUndecided } from '../stats/significance';
import { counted, formatP, formatPercent, formatSigned } from '../text/units';

const TESTS = { paired: 'paired, on the same items', unpaired: 'unpaired, since the items differ', none: '' };

export function comparisonSummary(
  { cells, overall: { a, b, p, test, unshared, changed, low = 0, high = 0 } }: Comparison,
  [first, second]: readonly string[] = ['A', 'B'],
): string {
  const over = unshared
    ? `On the ${counted(a.n, 'item')} that both asked, which leaves out ${unshared.a} of ${first}’s and ${unshared.b} of ${second}’s`
    : `Over ${counted(cells.length, 'common cell')}`;
  const scores = `${over}, ${first} scores ${formatPercent(a.score)} and ${second} ${formatPercent(b.score)}`;
  if (p === undefined) return `${scores}. F1 is tested only where the items are the same.`;
  const higher = cells.filter((cell) => cell.isSignificant && cell.difference > 0).length;
  const lower = cells.filter((cell) => cell.isSignificant && cell.difference < 0).length;
  const isOpen = isUndecided(p, { low, high });
  const points = (share: number) => formatSigned(100 * share, 0);
  const undecided = `Too few items to tell: the difference may be from ${points(low)} to ${points(high)} points.`;
  const changes = changed === undefined ? '' : ` ${changed.toLocaleString('en')} of ${counted(a.n, 'answer')} changed.`;
  const marked =
    higher + lower === 0
      ? isOpen
        ? undecided
        : 'No single cell differs beyond chance.'
      : `Beyond chance, ${second} is higher in ${counted(higher, 'cell')} and lower in ${lower}.`;
  return `${scores} (${formatP(p)}; ${TESTS[test]}).${changes} ${marked}`;
}
