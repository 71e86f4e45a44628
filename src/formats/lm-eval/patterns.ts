import { SIDES } from '../../tasks/scoring/mentions';
import { NUMBER_WORDS, SCALED, SPELLED } from '../../tasks/scoring/numbers';
import { PATTERNS, WORDS } from '../../tasks/scoring/patterns';

/** The Python scorer's source, with our patterns in it. JSON of texts and numbers is Python too. */
export function withPatterns(source: string): string {
  const patterns = {
    ...PATTERNS,
    spelled: SPELLED,
    scaled: SCALED,
    numberWords: NUMBER_WORDS,
    sides: SIDES,
    words: WORDS,
  };
  return source.replace('PATTERNS = {}', () => `PATTERNS = ${JSON.stringify(patterns, undefined, 4)}`);
}
