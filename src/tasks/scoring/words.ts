import { NUMERAL } from './patterns';

/** A stretch of a text, in UTF-16 units, without its end. */
export interface Span {
  start: number;
  end: number;
}

export const spanOf = ({ 0: text, index: start }: RegExpExecArray): Span => ({ start, end: start + text.length });

export interface Word extends Span {
  /** Without case or accents. A number's is its value between two # signs. */
  key: string;
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])`;
/** A number is matched in a lookahead so that "2.5x" cannot give way to "2". Scripts with no spaces go by character. */
const WORD = new RegExp(String.raw`(?=(${NUMERAL}))\1(?!${LETTER}*\d)|${LETTER}+|[${UNSPACED}]\p{M}*`, 'gu');

const ARTICLES = new Set(['a', 'an', 'the']);
const FUNCTION_WORDS = new Set([
  ...ARTICLES,
  ...`about all also am and answer any are as at be because been being both but by can could d did do does each every for
    from had has have he her hers him his how i if in into is it its ll m many may me might much must my no nor not of on
    onto or our re s shall she should so some t than that their them then there these they this those to us ve was we were
    what when where whether which while who whom whose why will with would you your`.split(/\s+/),
]);

/** One spelling for each value. */
export function valueOfNumeral(numeral: string): string {
  const plain = numeral
    .replace(/[−–]/g, '-')
    .replace(/\\[dt]?frac(?:\{(.*?)\}\{(.*?)\}|(\d)(\d))/, ' $1$3/$2$4')
    .replace(
      /(\d+) +(\d+)\/(\d+)/,
      (_, whole: string, over: string, under: string) => `${Number(whole) * Number(under) + Number(over)}/${under}`,
    )
    .replace(/ ?(?:[×x*]|\\times|\\cdot) ?10\^/i, 'e')
    .replace(/,(?=\d\d?$)/, '.')
    .replace(/[^-+\d./e]/gi, '')
    .replace('--', '');
  // A long integer would lose its last digits.
  if (/^-?\d+(\.0+)?$/.test(plain)) return BigInt(plain.split('.')[0]).toString();
  const [numerator, denominator = 1] = plain.split('/').map(Number);
  return String(numerator / denominator);
}

/** Full-width digits, letters and signs become plain ones, each in its own place. */
export function narrowed(text: string): string {
  return text.replace(/[０-９Ａ-Ｚａ-ｚ．－]/g, (character) => character.normalize('NFKC'));
}

export function wordsOf(text: string): Word[] {
  return Array.from(narrowed(text).matchAll(WORD), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
    key: match.at(1)
      ? `#${valueOfNumeral(match[1])}#`
      : match[0]
          .normalize('NFKD')
          .replace(/[\u0300-\u036f]/g, '')
          .toLowerCase(),
  }));
}

export const isContent = ({ key }: Word) => !FUNCTION_WORDS.has(key);

/** Where the words spell the phrase, from the start of one to the end of another. So "U.S." is "US". */
function spelling(words: Word[], phrase: Word[]): Span[] {
  const wanted = phrase.map(({ key }) => key).join('');
  return words.flatMap(({ start }, first) => {
    let matched = 0;
    for (let next = first; next < words.length && wanted.startsWith(words[next].key, matched); next++) {
      matched += words[next].key.length;
      if (matched === wanted.length) return [{ start, end: words[next].end }];
    }
    return [];
  });
}

/** Every place where the text has the phrase, whatever the case, accents, articles and punctuation, first to last. */
export function findPhrase(text: string, phrase: string): Span[] {
  const [words, wanted] = [wordsOf(text), wordsOf(phrase)];
  if (wanted.length === 0) return [];
  const isArticle = ({ key }: Word) => ARTICLES.has(key);
  // A phrase's last word is no article: "vitamin A", or the choice "A".
  const bare = wanted.filter((word, index) => !isArticle(word) || index === wanted.length - 1);
  const withoutArticles = words.filter((word) => !isArticle(word));
  return [...spelling(words, wanted), ...spelling(words, bare), ...spelling(withoutArticles, bare)].sort(
    (a, b) => a.start - b.start,
  );
}
