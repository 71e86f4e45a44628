import { PATTERNS } from './patterns';
import type { Span } from './words';

/** Changes whenever a response could get another verdict. Runs record it. */
export const SCORER_VERSION = 3;

export interface Stated extends Span {
  text: string;
  /** Whether the response itself says that this is its answer. */
  isMarked: boolean;
}

export const matchesOf = (pattern: string, text: string) => [...text.matchAll(new RegExp(pattern, 'dgi'))];
export const fits = (pattern: string, text: string) => new RegExp(pattern, 'i').test(text);

/** The part of a response that gives its answer: the last box, tag or "answer:", or else all but its thinking. */
export function statedPart(response: string, hasLines = false): Stated {
  const from = matchesOf(PATTERNS.thoughtEnd, response).at(-1)?.indices?.[0]?.[1] ?? 0;
  // A thought that is never closed was cut off.
  const [said] = response.slice(from).split(new RegExp(`${PATTERNS.thoughtStart}|${PATTERNS.runOn}`, 'i'), 1);
  const spans = PATTERNS.marks.map((mark) => matchesOf(mark, said).at(-1)?.indices?.[1]);
  const marked = spans.find(Boolean);
  const [start, lineEnd] = marked ?? [0, said.length];
  // After "answer:", only a line is marked.
  const end = hasLines && marked === spans.at(-1) ? said.length : lineEnd;
  return { text: said.slice(start, end), start: from + start, end: from + end, isMarked: marked !== undefined };
}

const REACH = 40;
export const before = (text: string, { start }: Span) => text.slice(Math.max(0, start - REACH), start);
export const after = (text: string, { end }: Span) => text.slice(end, end + REACH);
export const isOpening = (text: string, { start }: Span) => !/[A-Za-z]/.test(text.slice(0, start));
export const isNegated = (text: string, span: Span) => fits(PATTERNS.negation, before(text, span));

/** Whether the first pattern fits what comes before the span, or the second what comes after. */
export const isBeside = ([lead, tail]: string[], text: string, span: Span) =>
  fits(lead, before(text, span)) || fits(tail, after(text, span));

type Found = Span & { value: unknown };

/** The answers that are offered in the same breath as the one at `place`, as in "odd or even", itself included. */
export function offeredWith<Each extends Span>(text: string, found: Each[], place: number): Each[] {
  const areTogether = (left: Span, right: Span) => {
    const gap = text.slice(left.end, right.start);
    const isNewClause = [', ', '. ', ' (', '\n'].includes(gap) && fits(PATTERNS.goesOn, after(text, right));
    return fits(PATTERNS.hedge, gap) && !isNewClause;
  };
  let first = place;
  let last = place;
  while (first > 0 && areTogether(found[first - 1], found[first])) first--;
  while (last + 1 < found.length && areTogether(found[last], found[last + 1])) last++;
  return found.slice(first, last + 1);
}

export const differ = (offered: Found[]) => offered.some(({ value }) => value !== offered[0].value);

/** Whether one answer is all that is offered: "5 5" is not 5, and nor is "5 or more". */
export function standsAlone(text: string, offered: Span[]): boolean {
  const spellings = offered.map(({ start, end }) => text.slice(start, end).toLowerCase());
  const span = { start: offered[0].start, end: offered[offered.length - 1].end };
  return new Set(spellings).size === spellings.length && !isBeside(PATTERNS.alternative, text, span);
}
