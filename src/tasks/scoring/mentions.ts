import { formulaMentions, isFormula } from './formulas';
import { numbersIn, statedNumber, wholeNumber } from './numbers';
import { PATTERNS } from './patterns';
import { after, before, fits, isHedged, isNegated, isOpening, matchesOf } from './stated';
import { findPhrase, narrowed, spanOf, wordsOf, type Span } from './words';

const NUMBER_LIST = String.raw`-?\d+(?:\.\d+)?(?:(?: *[,;] *| +)-?\d+(?:\.\d+)?)+`;

const squeezed = (text: string) => text.replace(/[\s\\]/g, '');

/** Yes is true, and no is false. */
export const SIDES = [
  ['yes', 'true'],
  ['no', 'false'],
];

/** The letter that an option such as "B" or "(b)" is. */
export const letterOf = (option: string) => /^\(?([a-z])[).]?$/i.exec(option.trim())?.[1].toLowerCase();

/** Each whole run of symbols that is the answer, but for spaces, quotes, emphasis and a full stop. */
function symbolMentions(text: string, symbols: string): Span[] {
  const bare = (run: string) => squeezed(run).replace(/^[*`"'$:]+|[*`"'$.!]+$/g, '');
  const isAnswer = ([run]: RegExpExecArray) => squeezed(run) === squeezed(symbols) || bare(run) === squeezed(symbols);
  return [...text.matchAll(/[^\p{L}\p{N}\n]+/gu)].filter(isAnswer).map(spanOf);
}

/** Where a text gives this answer, compared as its kind asks: a letter, a number, a list of them, symbols or words. */
function mentionsOf(text: string, answer: string, question: string): Span[] {
  const letter = letterOf(answer);
  if (letter)
    return matchesOf(PATTERNS.letter, narrowed(text))
      .filter(([own]) => own.toLowerCase() === letter)
      .map(spanOf);
  const value = wholeNumber(answer);
  if (value !== undefined) {
    const stated = statedNumber(text, question);
    return stated?.value === value && !stated.isHedged ? [{ start: stated.start, end: stated.end }] : [];
  }
  const entries = (list: string) =>
    list
      .split(/[ ,;]+/)
      .map(wholeNumber)
      .join();
  const list = new RegExp(`^[[(]?(${NUMBER_LIST})[\\])]?$`).exec(answer.trim())?.[1];
  if (list)
    return matchesOf(NUMBER_LIST, narrowed(text))
      .filter(([own]) => entries(own) === entries(list))
      .map(spanOf);
  if (wordsOf(answer).length === 0) return symbolMentions(text, answer);
  if (isFormula(answer)) return formulaMentions(text, answer);
  // "C#" is not C, and "O-" is not O.
  const isSigned = (span: Span) =>
    /^(?:[+#]|-(?![\p{L}\p{N}-]))/u.test(after(text, span)) || /[+^]$/.test(before(text, span));
  const isIdiom = (span: Span) => /^no$/i.test(answer) && fits(PATTERNS.idiom, after(text, span));
  return findPhrase(text, answer).filter((span) => !isSigned(span) && !isIdiom(span));
}

/** Whether a text has this answer anywhere, among others. */
export function isNamed(text: string, answer: string): boolean {
  const value = wholeNumber(answer);
  if (value === undefined) return mentionsOf(text, answer, '').some((span) => !isNegated(text, span));
  // "41,930" may be one number or two.
  return [text, text.replace(/(?<=\d)[, ](?=\d)/g, '; ')].some((reading) =>
    numbersIn(reading).some((number) => number.value === value && !isNegated(reading, number)),
  );
}

export interface Choice extends Span {
  /** Its place among the options. Undefined where the text offers several together. */
  option: number | undefined;
}

/**
 * The first option that a text names and does not deny. Each option is a list of its names. Of two that are the only
 * ones, to deny one is to choose the other.
 */
export function firstOption(text: string, options: string[][], question: string, areAll: boolean): Choice | undefined {
  const all = options
    .flatMap((names, value) =>
      names.flatMap((name) =>
        mentionsOf(text, name, question).map((span) => ({
          ...span,
          value,
          isExact: text.startsWith(name, span.start),
        })),
      ),
    )
    // The longer wins at one place, so that "not entailed" is not read as "entailed".
    .sort((a, b) => a.start - b.start || b.end - a.end || Number(b.isExact) - Number(a.isExact));
  let reached = 0;
  const apart = all.filter(({ start, end }) => start >= reached && (reached = end) > 0);
  const affirmed = apart.filter((mention) => !isNegated(text, mention));
  const [equals, conclusion] = [text.lastIndexOf('='), matchesOf(PATTERNS.conclusion, text).at(-1)?.index ?? -1];
  const firstAfter = (place: number) => affirmed.findIndex(({ start }) => start > place);
  const afterEquals = equals < 0 ? 0 : Math.max(firstAfter(equals), firstAfter(conclusion));
  const isSettled = affirmed
    .slice(0, 1)
    .some((first) => isOpening(text, first) && fits(PATTERNS.settlesOption, after(text, first)));
  const place = isSettled ? 0 : Math.max(0, afterEquals);
  const chosen = affirmed.at(place) ?? apart.at(0);
  if (!chosen) return undefined;
  const { start, end, value } = chosen;
  if (affirmed.length > 0) return { start, end, option: isHedged(text, affirmed, place) ? undefined : value };
  const isImplied = areAll && options.length === 2 && apart.every((mention) => mention.value === value);
  return { start, end, option: isImplied ? 1 - value : undefined };
}
