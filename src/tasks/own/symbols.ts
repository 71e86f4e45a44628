// How an own task's text is cut up, since the task does not say.

/** An answer's words if it has several, and else its digits or letters. */
export function symbolsOf(answer: string): { text: string; start: number }[] {
  return Array.from(answer.matchAll(/\s/.test(answer.trim()) ? /\S+/g : /\S/gu), ({ 0: text, index }) => ({
    text,
    start: index,
  }));
}

/** With more, they are hardly words, but strings of letters. */
const MOST_WORDS = 500;
const WORD = / ?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]|\s/gu;

const LONG_WORD = 6;

/** Such as a question in Chinese, or a string of bases. As a word of the vocabulary, it would be given away. */
const isMostlyOneWord = (question: string) =>
  (question.match(WORD) ?? []).some(({ length }) => length >= LONG_WORD && 2 * length > question.length);

/** A tiny model's vocabulary: words and single digits, or else characters. */
export function vocabularyOf(asked: { question: string; answer: string }[], arePrivate: boolean): string[] {
  const texts = asked.flatMap(({ question, answer }) => [question, ` ${answer}`]);
  const piecesBy = (pattern: RegExp) => [...new Set(texts.flatMap((text) => text.match(pattern) ?? []))].sort();
  const words = piecesBy(WORD);
  const givesAway = arePrivate && asked.some(({ question }) => isMostlyOneWord(question));
  return words.length <= MOST_WORDS && !givesAway ? words : piecesBy(/./gsu);
}
