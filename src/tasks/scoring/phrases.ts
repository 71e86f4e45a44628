// Finds an answer of words, signs or several numbers in a text, token by token.
import { PATTERNS } from './patterns';
import { fits, isBeside, matchesOf } from './stated';
import { folded, narrowed, isContent, wordsOf, type Span } from './words';

export interface Token extends Span {
  key: string;
  /** A word or a number, and no sign. */
  isWord: boolean;
}

/** What a comparison minds: only the words; also their articles, brackets and lines; or every sign and capital. */
export type Strictness = 'words' | 'plain' | 'exact';

const ARTICLES = ['a', 'an', 'the'];

/** One spelling for what LaTeX spells in several ways. Nulls fill what it takes out, so that places hold. */
function evenlySpelled(text: string): string {
  const as = (spelling: string) => (found: string) => spelling.padStart(found.length, '\0');
  return narrowed(text)
    .replace(new RegExp(PATTERNS.dressing, 'g'), as(''))
    .replace(/\\pi(?![a-z])/g, as('π'))
    .replace(/\\sqrt/g, as('√'))
    .replace(/\{(\0*[\wπ])\}/g, '\0$1\0');
}

export function tokensOf(text: string, isExact = false, pattern = PATTERNS.token): Token[] {
  return matchesOf(pattern, evenlySpelled(text)).map((match) => {
    const [spelling, number, word] = match as (string | undefined)[] as [string, string?, string?];
    let key = spelling.replace(/[−–]/, '-').replace(/^\n\s*/, '\n');
    if (number) key = key.replaceAll(',', '').replace(/\.0+$|(\.\d*[1-9])0+$/, '$1');
    else if (word) key = isExact ? word.normalize('NFC') : folded(word).replace(/\.|^_+(?=[^_])|(?<=[^_])_+$/g, '');
    return { start: match.index, end: match.index + spelling.length, key, isWord: Boolean(number ?? word) };
  });
}

export const keysOf = (text: string) => tokensOf(text).flatMap(({ key, isWord }) => (isWord ? [key] : []));

/** The text on each side of a span, without its dressing. */
export function surroundings(text: string, { start, end }: Span, reach: number): [lead: string, tail: string] {
  const from = Math.max(0, start - reach);
  const near = evenlySpelled(text.slice(from, end + reach));
  const bare = (part: string) => part.replace(/[\0\\]/g, '');
  return [bare(near.slice(0, start - from)), bare(near.slice(end - from))];
}

/** As `isBeside`, through any dressing. */
export function touches(patterns: string[], text: string, span: Span): boolean {
  const [lead, tail] = surroundings(text, span, 40);
  return isBeside(patterns, lead + tail, { start: lead.length, end: lead.length });
}

/** Every place where the text has the phrase, first to last. `isArticleOptional` is about one that opens the phrase. */
export function findPhrase(text: string, phrase: string, strictness: Strictness, isArticleOptional = false): Span[] {
  const isNumberList = !/[a-z]/i.test(phrase) && keysOf(phrase).every((key) => /^-?\d/.test(key));
  const isFormula = fits(PATTERNS.formula, phrase);
  const mindsSigns = strictness === 'exact' || isFormula;
  const hasLines = phrase.includes('\n') && strictness !== 'words';
  const mayAddAnd = phrase.includes(',') && !/\band\b/i.test(phrase);
  const counts = ({ key, isWord }: Token) => {
    if (key === '\n') return hasLines;
    if (mindsSigns) return strictness === 'exact' || key !== '$';
    if (key === 'and' && mayAddAnd) return false;
    return isWord || (strictness === 'plain' && !fits(PATTERNS.punctuation, key));
  };
  const pattern = isNumberList ? PATTERNS.tokenInList : PATTERNS.token;
  const read = (given: string) => tokensOf(given, strictness === 'exact', pattern).filter(counts);

  const bare = mindsSigns ? phrase : phrase.replace(/^\[([^[\]]+)\]$|^\(([^()]+)\)$/, '$1$2');
  let wanted = read(strictness === 'exact' ? bare : bare.replace(/\.$/, ''));
  let tokens = read(text);
  // A phrase's last word is no article: "vitamin A".
  const isArticle = ({ key }: Token, place: number) => ARTICLES.includes(key) && place < wanted.length - 1;
  if (strictness === 'words' && !isFormula && !ARTICLES.includes(wanted.at(-1)?.key ?? '')) {
    wanted = wanted.filter((token, place) => !isArticle(token, place));
    tokens = tokens.filter(({ key }) => !ARTICLES.includes(key));
  } else if (isArticleOptional && !mindsSigns && wanted.length > 0 && isArticle(wanted[0], 0)) wanted = wanted.slice(1);
  if (wanted.length === 0) return [];

  const spans = tokens.flatMap(({ start }, first) =>
    wanted.every(({ key }, offset) => tokens.at(first + offset)?.key === key)
      ? [{ start, end: tokens[first + wanted.length - 1].end }]
      : [],
  );
  const isPart = (span: Span) =>
    touches(PATTERNS.signed, text, span) || ((isFormula || isNumberList) && touches(PATTERNS.inFormula, text, span));
  return spans.filter((span) => !isPart(span));
}

/** The exact question tokens: the spans given, or else the content words. */
export function keySpans({ question, spans }: { question: string; spans?: string[] }): Span[] {
  return spans ? spans.flatMap((span) => findPhrase(question, span, 'words')) : wordsOf(question).filter(isContent);
}
