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

/** A tiny model's vocabulary for these texts: words and single digits, or else characters. */
export function vocabularyOf(texts: string[]): string[] {
  const [words, characters] = [WORD, /./gsu].map((pattern) =>
    [...new Set(texts.flatMap((text) => text.match(pattern) ?? []))].sort(),
  );
  return words.length <= MOST_WORDS ? words : characters;
}
