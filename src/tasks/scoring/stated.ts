import { PATTERNS } from './patterns';
import type { Span } from './words';

/** Changes whenever a response could get another verdict. Runs record it. */
export const SCORER_VERSION = 2;

export interface Stated extends Span {
  text: string;
  /** Whether the response itself says that this is its answer. */
  isMarked: boolean;
}

export const matchesOf = (pattern: string, text: string) => [...text.matchAll(new RegExp(pattern, 'dgi'))];
export const fits = (pattern: string, text: string) => new RegExp(pattern, 'i').test(text);

/** The part of a response that gives its answer: the last box, tag or "answer:", or else all but its thinking. */
export function statedPart(response: string): Stated {
  const from = matchesOf(PATTERNS.thoughtEnd, response).at(-1)?.indices?.[0]?.[1] ?? 0;
  // A thought that is never closed was cut off.
  const [said] = response.slice(from).split(new RegExp(`${PATTERNS.thoughtStart}|${PATTERNS.runOn}`, 'i'), 1);
  const marked = PATTERNS.marks.map((mark) => matchesOf(mark, said).at(-1)?.indices?.[1]).find(Boolean);
  const [start, end] = marked ?? [0, said.length];
  return { text: said.slice(start, end), start: from + start, end: from + end, isMarked: marked !== undefined };
}

const REACH = 40;
export const before = (text: string, { start }: Span) => text.slice(Math.max(0, start - REACH), start);
export const after = (text: string, { end }: Span) => text.slice(end, end + REACH);
export const isOpening = (text: string, { start }: Span) => !/[A-Za-z]/.test(text.slice(0, start));
export const isNegated = (text: string, span: Span) => fits(PATTERNS.negation, before(text, span));

/** Whether another answer is offered in the same breath as the one at `place`, as in "odd or even". */
export function isHedged(text: string, found: (Span & { value: unknown })[], place: number): boolean {
  const differsWithin = (step: number) => {
    for (let next = place + step; next >= 0 && next < found.length; next += step) {
      const [left, right] = step > 0 ? [found[next - 1], found[next]] : [found[next], found[next + 1]];
      const gap = text.slice(left.end, right.start);
      if (!fits(PATTERNS.hedge, gap) || ([', ', ' ('].includes(gap) && fits(PATTERNS.goesOn, after(text, right))))
        return false;
      if (found[next].value !== found[place].value) return true;
    }
    return false;
  };
  return differsWithin(1) || differsWithin(-1);
}
