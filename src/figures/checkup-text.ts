import type { Change } from '../analysis/checkup/changes';
import type { Finding } from '../analysis/checkup/findings';
import { clipped, counted } from '../text/units';

export const CHECKUP_METHOD =
  'Each curve is accuracy by length. Larger dots have more items, and show their 95% interval. The dashed line is chance. The upright line is the breaking length, ' +
  'where accuracy is halfway from chance to all right, and the band and the brackets are its 95% interval.';

const VERDICTS = {
  holds: 'holds as far as tested on',
  breaks: 'breaks on',
  weak: 'starts under halfway on',
  chance: 'is at chance on',
  unclear: 'has too few answers on',
};

export function summaryOf(findings: Finding[]): string {
  const parts = Object.entries(VERDICTS).flatMap(([verdict, words]) => {
    const { length } = findings.filter((finding) => finding.verdict === verdict);
    return length > 0 ? [`${words} ${length}`] : [];
  });
  return `Of ${counted(findings.length, 'task')}, it ${new Intl.ListFormat('en').format(parts)}.`;
}

export function changeText({ change, reason, paired }: Change): string {
  const verdict = {
    worse: 'B is worse',
    better: 'B is better',
    none: 'No large loss',
    unclear: `Cannot tell (${reason})`,
  }[change];
  return paired.n > 0 ? `${verdict}: ${paired.a} and ${paired.b} right of ${paired.n} shared.` : `${verdict}.`;
}

/** A task's findings, for one checkup or for A and B. */
export interface CheckupRow {
  sides: Finding[];
  change?: Change;
}

/** Where neither side beats chance there is nothing to compare, so those rows fold away. */
export function rowsOf(findings: Finding[], changes: Change[]): Record<'shown' | 'folded', CheckupRow[]> {
  const isFolded = ({ change }: CheckupRow) => change?.change === 'none' && change.a.isAtChance && change.b.isAtChance;
  const rows: CheckupRow[] = [
    ...changes.map((change) => ({ sides: [change.a, change.b], change })),
    ...findings
      .filter(({ task }) => !changes.some((change) => change.task === task))
      .map((finding) => ({ sides: [finding] })),
  ];
  return { shown: rows.filter((row) => !isFolded(row)), folded: rows.filter(isFolded) };
}

export const foldedText = (rows: CheckupRow[]) =>
  `Neither beats chance: ${rows.map(({ sides }) => sides[0].title).join(', ')}`;

const brief = (text: string) => clipped(text, 150, 90);

/** A failing example, as names and texts. Of two sides, each says how many it failed, and one gives the example. */
export function failureLines(sides: Finding[]): [string, string][] {
  const counts = sides.flatMap(({ n, correct }, side): [string, string][] => {
    const name = sides.length > 1 ? `${'AB'[side]}’s failures` : 'Failures';
    return n > 0 && (sides.length > 1 || n === correct)
      ? [[name, n === correct ? 'none' : `${n - correct} of ${n}`]]
      : [];
  });
  const side = sides.findLastIndex(({ failure }) => failure);
  const failure = sides.at(side)?.failure;
  if (!failure) return counts;
  const { length, context, question, answer, response } = failure;
  return [
    ...counts,
    [
      `${sides.length > 1 ? `${'AB'[side]} fails` : 'Fails'} at length ${length}`,
      brief(context ? `${context}; prove ${question}` : question),
    ],
    ['Right answer', brief(answer)],
    ['Its answer', brief(response.trim()) || '(empty)'],
  ];
}
