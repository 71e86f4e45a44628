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

const FUNCTION_WORDS = new Set(
  `a an the about all also am and answer any are as at be because been being both but by can could d did do does each every for
    from had has have he her hers him his how i if in into is it its ll m many may me might much must my no nor not of on
    onto or our re s shall she should so some t than that their them then there these they this those to us ve was we were
    what when where whether which while who whom whose why will with would you your`.split(/\s+/),
);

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

/** Without case or accents. */
export const folded = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();

export function wordsOf(text: string): Word[] {
  return Array.from(narrowed(text).matchAll(WORD), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
    key: match.at(1) ? `#${valueOfNumeral(match[1])}#` : folded(match[0]),
  }));
}

export const isContent = ({ key }: Word) => !FUNCTION_WORDS.has(key);
