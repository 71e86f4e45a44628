import type { Change, Finding } from '../runs/checkup/findings';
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
    const { length } = findings.filter((own) => own.verdict === verdict);
    return length > 0 ? [`${words} ${length}`] : [];
  });
  return `Of ${counted(findings.length, 'task')}, it ${new Intl.ListFormat('en').format(parts)}.`;
}

export function changeText({ change, paired }: Change): string {
  const verdict = { worse: 'B is worse', better: 'B is better', none: 'No clear change' }[change];
  return paired.n > 0 ? `${verdict}: ${paired.a} and ${paired.b} right of ${paired.n} shared.` : `${verdict}.`;
}

const brief = (text: string) => clipped(text, 150, 90);

/** Its failing example, as names and texts. */
export function failureLines({ failure, n }: Finding): [string, string][] {
  if (!failure) return n > 0 ? [['Failures', 'none']] : [];
  const { length, context, question, answer, response } = failure;
  return [
    [`Fails at length ${length}`, brief(context ? `${context}; prove ${question}` : question)],
    ['Right answer', brief(answer)],
    ['Its answer', brief(response.trim()) || '(empty)'],
  ];
}
