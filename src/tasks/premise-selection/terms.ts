import type { Random } from '../../stats/random';
import { integers } from '../../stats/series';
import type { TermStyle } from '../grid-task';

// Common word pieces, so that most tokenizers spend two tokens on a term, paired so as not to spell English.
const FIRST_SYLLABLES = `bal bel bor bur cal cul dar del dor dun fal fer fol gal gar gol gur hal hel hor jan jar
  kal kin lam lan lim mal mel mor mur nav nom pal pel pol quar ram rel rom sal sel sul tal tam tel tor tur val vel
  vol wal wel zen`.split(/\s+/);
const SECOND_SYLLABLES = `bek bol dak dov fex fon gri gu jo ka ki ko ku lek lu mek mu nak nu pek pu rak ru sek
  su tek tu vak vo wu zak zo`.split(/\s+/);

/**
 * Gives `count` distinct names in random order. Generators work on placeholders and name terms last,
 * so that a name says nothing about a term's place in the proof.
 */
export function termNames(style: TermStyle, count: number, random: Random): string[] {
  if (style === 'symbols') return random.shuffled(integers(1, count)).map((number) => `x${number}`);
  const names = new Set<string>();
  const firstSyllables = random.shuffled(FIRST_SYLLABLES);
  while (names.size < count) {
    names.add(firstSyllables[names.size % firstSyllables.length] + random.pick(SECOND_SYLLABLES));
  }
  return random.shuffled([...names]);
}

/**
 * Any `count` of the first `available` symbols, so that a model trained on short proofs has met the symbols of long
 * ones. A test item has exactly the first `count`, so that one choice is ruled out.
 */
export function trainingSymbols(count: number, available: number, random: Random): string[] {
  if (count >= available) throw new Error(`An item has ${count} terms, and there are only ${available} symbols.`);
  for (;;) {
    const numbers = random.shuffled(integers(1, available)).slice(0, count);
    if (numbers.some((number) => number > count)) return numbers.map((number) => `x${number}`);
  }
}
