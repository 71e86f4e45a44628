import { PATTERNS } from './patterns';
import {
  after,
  before,
  differ,
  fits,
  isBeside,
  isNegated,
  isOpening,
  matchesOf,
  offeredWith,
  standsAlone,
} from './stated';
import { narrowed, valueOfNumeral, type Span } from './words';

export interface Quantity extends Span {
  /** The same for every spelling of one value. */
  value: string;
}

const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
/** The value of each word that numbers are spelled with. */
export const NUMBER_WORDS: Record<string, number> = {
  ...Object.fromEntries(SMALL.map((word, value) => [word, value])),
  ...Object.fromEntries(TENS.map((word, place) => [word, 10 * (place + 2)])),
  hundred: 100,
  thousand: 1e3,
  million: 1e6,
  billion: 1e9,
};
const UNIT = `(?:${SMALL.slice(1, 10).join('|')})`;
const SCALE = '(?:hundred|thousand|million|billion)';
const UNDER_100 = String.raw`(?:(?:${TENS.join('|')})(?:[- ]${UNIT})?|${SMALL.join('|')})\b`;
export const SPELLED = String.raw`\b${UNDER_100}(?:(?: ${SCALE}){1,2}(?:(?: and)? ${UNDER_100})?){0,8}`;
export const SCALED = String.raw`^ (${SCALE})\b`;

function spelledValue(words: string): string {
  let total = 0;
  let group = 0;
  for (const word of words.toLowerCase().split(/ and |[- ]/)) {
    const value = NUMBER_WORDS[word];
    if (value > 100) {
      total = total + group * value;
      group = 0;
    } else group = value === 100 ? 100 * group : group + value;
  }
  return String(total + group);
}

/** Numbers in words count only where there are none in digits, since "one" has other uses. */
export function numbersIn(given: string): Quantity[] {
  const text = narrowed(given);
  const numerals = matchesOf(PATTERNS.numeral, text);
  return (numerals.length > 0 ? numerals : matchesOf(SPELLED, text)).map(({ 0: spelling, index: start }) => {
    const span = { start, end: start + spelling.length };
    if (isBeside(PATTERNS.inOtherValue, text, span)) return { ...span, value: 'NaN' };
    let value = numerals.length > 0 ? valueOfNumeral(spelling) : spelledValue(spelling);
    const scale = matchesOf(SCALED, after(text, span)).at(0);
    if (scale) value = String(Number((Number(value) * NUMBER_WORDS[scale[1].toLowerCase()]).toPrecision(15)));
    return { ...span, value: fits(PATTERNS.minusWord, before(text, span)) ? `-${value}` : value };
  });
}

/** The value of a text that is one number, with at most a currency, percent or degree sign. */
export function wholeNumber(text: string): string | undefined {
  const numbers = numbersIn(text);
  if (numbers.length !== 1) return undefined;
  const [{ start, end, value }] = numbers;
  const rest = text.slice(0, start) + text.slice(end).replace(new RegExp(SCALED, 'i'), '');
  return /^(?:[\s$€£¥%°\\.]|\^\{?\\circ\}?)*$/.test(rest) && value !== 'NaN' ? value : undefined;
}

export interface StatedNumber extends Quantity {
  /** Another number is offered with it. */
  isHedged: boolean;
  /** Nothing else is offered with it, and it is no part of an expression. */
  isWhole: boolean;
}

/** The number that a text gives as its result, and not as working or as an echo of the question. */
export function statedNumber(text: string, question: string): StatedNumber | undefined {
  const affirmed = numbersIn(text).filter((number) => !isNegated(text, number));
  const wantsYear = fits(PATTERNS.wantsYear[0], question) || fits(PATTERNS.wantsYear[1], text);
  const years = wantsYear ? affirmed.filter(({ start, end }) => /^[12]\d{3}$/.test(text.slice(start, end))) : [];
  const numbers = years.length > 0 ? years : affirmed;
  const asked = new Set(numbersIn(question).map(({ value }) => value));
  const isNew = ({ value }: Quantity) => !asked.has(value);
  const opening = numbers.slice(0, 1).find((number) => isOpening(text, number));
  const lastPlace = (pattern: string) =>
    matchesOf(pattern, text).findLast(({ index }) => index < (numbers.at(-1)?.start ?? 0))?.index ?? -1;
  const equals = lastPlace('=');
  const conclusion = lastPlace(PATTERNS.conclusion);
  const result = lastPlace(PATTERNS.resultWord);
  const following = (place: number) => (place < 0 ? [] : numbers.filter(({ start }) => start > place));
  const concluded = following(conclusion > equals ? Math.max(conclusion, result) : -1);
  const chosen =
    (opening && fits(PATTERNS.settles, after(text, opening)) ? opening : undefined) ??
    (result > conclusion ? concluded.at(0) : concluded.find(isNew)) ??
    following(equals).at(0) ??
    (opening && isNew(opening) ? opening : undefined) ??
    following(result).at(0) ??
    numbers.find(isNew) ??
    numbers.slice(-1).find((last) => !fits(PATTERNS.operand, before(text, last)));
  if (!chosen) return undefined;
  const offered = offeredWith(text, numbers, numbers.indexOf(chosen));
  const isHedged = differ(offered);
  const isWhole = !isHedged && standsAlone(text, offered) && !isBeside(PATTERNS.inExpression, text, chosen);
  return { ...chosen, isHedged, isWhole };
}

/** Which of `PATTERNS.units` a number has, or -1. */
export function unitOf(text: string, span: Span): number {
  const tail = after(text, span);
  // Two dollar signs are LaTeX's.
  const sign = fits(String.raw`^\\?%?\$`, tail) ? '' : before(text, span).slice(-1);
  const [word] = matchesOf(String.raw`^[ \\^{]*(?:[a-z]+|[%°€£¥])?`, tail)[0];
  return PATTERNS.units.findIndex((unit) => fits(unit, `${sign}${text.slice(span.start, span.end)} ${word}`));
}
