import { numbersIn, statedNumber, unitOf, wholeNumber } from './numbers';
import { PATTERNS } from './patterns';
import { findPhrase, keysOf, touches, type Strictness } from './phrases';
import { isSequence, isWholePhrase } from './sentence';
import { after, differ, fits, isNegated, isOpening, matchesOf, offeredWith, standsAlone } from './stated';
import { narrowed, spanOf, type Span } from './words';

/** How a text is searched for answers. */
export interface Search {
  /** Without its passage. */
  question: string;
  /** With "words", it is enough that the text has an answer. Otherwise nothing may extend it. */
  strictness: Strictness;
  /** The options are the only answers that there are. */
  isClosed: boolean;
  /** The question is about how a number is written, so its value is not enough. */
  mindsDigits?: boolean;
}

interface Mention extends Span {
  isWhole(): boolean;
}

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
  const runs = symbols.includes('\n') ? /[^\p{L}\p{N}]+/gu : /[^\p{L}\p{N}\n]+/gu;
  return [...text.matchAll(runs)]
    .filter(isAnswer)
    .map(({ 0: run, index }) => ({ start: index + run.search(/\S/), end: index + run.trimEnd().length }));
}

/** The number that the text states, if it has the answer's value. */
function numberMentions(text: string, answer: string, { question }: Search): Mention[] {
  const stated = statedNumber(text, question);
  if (!stated || stated.value !== wholeNumber(answer) || stated.isHedged) return [];
  const units = [unitOf(answer, numbersIn(answer)[0]), unitOf(text, stated)];
  const isString = /^\d{3,}$/.test(answer) && fits(PATTERNS.onDigits, question);
  const isCode = isString ? text.slice(stated.start, stated.end) !== answer : /^-?0\d/.test(text.slice(stated.start));
  const isWhole = stated.isWhole && !isCode && (units.includes(-1) || units[0] === units[1]);
  return [{ start: stated.start, end: stated.end, isWhole: () => isWhole }];
}

/** For "5 km", a bare 5 will do where the question names the unit. */
function unitlessMentions(text: string, answer: string, search: Search): Mention[] {
  const [, number, unit] = /^([-$\d.,]*\d) ?([a-z°]+)\.?$/i.exec(answer) ?? [];
  const wanted = /\bhow many ([a-z]+)/i.exec(search.question)?.[1].toLowerCase();
  if (!number || !(wanted ?? keysOf(search.question).includes(unit.toLowerCase()))) return [];
  return numberMentions(text, number, search).filter((span) =>
    [undefined, wanted].includes(/^ ?([a-z°%]+)/i.exec(after(text, span))?.[1].toLowerCase()),
  );
}

/** Where a text gives this answer, compared as its kind asks: a letter, a number, symbols or a phrase. */
function mentionsOf(text: string, answer: string, search: Search): Mention[] {
  const { question, strictness, isClosed } = search;
  const isLoose = strictness === 'words';
  const letter = isClosed || isLoose ? letterOf(answer) : undefined;
  if (letter)
    return matchesOf(PATTERNS.letter, narrowed(text))
      .filter(([found]) => found.toLowerCase() === letter)
      .map((match) => ({ ...spanOf(match), isWhole: () => !touches(PATTERNS.signed, text, spanOf(match)) }));
  if (keysOf(answer).length === 0)
    return symbolMentions(text, answer).map((span) => ({
      ...span,
      isWhole: () => !fits(PATTERNS.moreSymbols, after(text, span)),
    }));

  const isNumber =
    wholeNumber(answer) !== undefined && (isLoose || !(search.mindsDigits || fits(PATTERNS.code, answer)));
  const numbers = isNumber ? numberMentions(text, answer, search) : [];
  // "100,200" may also be a list.
  if (isNumber && (numbers.length > 0 || !/^[\d, ]+[, ]\d+$/.test(answer))) return numbers;
  const isIdiom = (span: Span) => /^no$/i.test(answer) && fits(PATTERNS.idiom, after(text, span));
  const phrases = findPhrase(text, answer, strictness, !isLoose && !isSequence(answer, question))
    .filter((span) => !isIdiom(span))
    .map((span) => ({
      ...span,
      isWhole: () => (isClosed ? !touches(PATTERNS.joined, text, span) : isWholePhrase(text, span, answer, question)),
    }));
  return phrases.length > 0 || isLoose ? phrases : unitlessMentions(text, answer, search);
}

/** Where a text has this answer, among others, and does not deny it. */
export function placesOf(text: string, answer: string, search: Search): Span[] {
  const value = wholeNumber(answer);
  if (value === undefined || fits(PATTERNS.code, answer))
    return mentionsOf(text, answer, { ...search, mindsDigits: true }).filter((span) => !isNegated(text, span));
  // "41,930" may be one number or two.
  const readings = [text, text.replace(/(?<=\d)[, ](?=\d)/g, ';')].map((reading) =>
    numbersIn(reading).filter((number) => number.value === value && !isNegated(reading, number)),
  );
  return readings.find(({ length }) => length > 0) ?? [];
}

export interface Choice extends Span {
  /** Its place among the options. Undefined where the text offers several together, or extends one. */
  option: number | undefined;
}

/**
 * The first option that a text names and does not deny. Each option is a list of its names. Of two that are the only
 * ones, to deny one is to choose the other.
 */
export function firstOption(text: string, options: string[][], search: Search): Choice | undefined {
  const all = options
    .flatMap((names, value) =>
      names.flatMap((name) =>
        mentionsOf(text, name, search).map((span) => ({ ...span, value, isExact: text.startsWith(name, span.start) })),
      ),
    )
    // The longer wins at one place, so that "not entailed" is not read as "entailed".
    .sort((a, b) => a.start - b.start || b.end - a.end || Number(b.isExact) - Number(a.isExact));
  let reached = 0;
  const apart = all.filter(({ start, end }) => start >= reached && (reached = end) > 0);
  const affirmed = apart.filter((mention) => !isNegated(text, mention));
  const equals = text.lastIndexOf('=');
  const conclusion = matchesOf(PATTERNS.conclusion, text).at(-1)?.index ?? -1;
  const firstAfter = (place: number) => affirmed.findIndex(({ start }) => start > place);
  const afterEquals = equals < 0 ? 0 : Math.max(firstAfter(equals), firstAfter(conclusion));
  const isSettled = affirmed
    .slice(0, 1)
    .some((first) => isOpening(text, first) && fits(PATTERNS.settlesOption, after(text, first)));
  const place = isSettled ? 0 : Math.max(0, afterEquals);
  const chosen = affirmed.at(place) ?? apart.at(0);
  if (!chosen) return undefined;
  const { start, end, value } = chosen;
  if (affirmed.length === 0) {
    const isImplied = search.isClosed && options.length === 2 && apart.every((mention) => mention.value === value);
    return { start, end, option: isImplied ? 1 - value : undefined };
  }
  const offered = offeredWith(text, affirmed, place);
  const isWhole = () =>
    standsAlone(text, offered) && affirmed.some((mention) => mention.value === value && mention.isWhole());
  const isChosen = !differ(offered) && (search.strictness === 'words' || isWhole());
  return { start, end, option: isChosen ? value : undefined };
}
