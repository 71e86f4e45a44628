import { integers } from '../../stats/series';
import { splitLengths } from '../grid';
import type { ItemSettings, Lexicon } from '../grid-task';
import { PLANTED_LENGTHS } from './small-base';
import { INFERENCE_TYPES } from './types';

/** A proof has at most this many terms more than its length. */
const TERMS_BEYOND_LENGTH = 3;
const MAX_PAPER_TERMS = 36;

/** More symbols than any item up to the length has terms. */
export function symbolCount(settings: ItemSettings, longest: number): number {
  if (settings.baseSize === 'paper') return MAX_PAPER_TERMS + 1;
  const forQuery = longest + TERMS_BEYOND_LENGTH + settings.baseSize + 1;
  if (settings.prompt !== 'mind') return forQuery;
  const planted = INFERENCE_TYPES.flatMap((type) => splitLengths(type, settings).seen.slice(0, PLANTED_LENGTHS));
  return forQuery + settings.studyCount * (Math.max(...planted) + TERMS_BEYOND_LENGTH);
}

/** The published layout with symbols for terms, at three tokens a formula. */
export function premiseLexicon(settings: ItemSettings, longest: number): Lexicon {
  const symbols = integers(1, symbolCount(settings, longest)).map((number) => ` x${number}`);
  const closers = [' <STOP>', '; hypothesis:', '; <QUERY> hypothesis:'];
  const cues = [', premises:'];
  return {
    words: [
      'knowledge base:',
      '; <STUDY> hypothesis:',
      ...cues,
      ...closers,
      ...[' all', ' no', ' some'].flatMap((quantifier) => [quantifier, `,${quantifier}`]),
      ' not',
      ...symbols,
      ...symbols.map((symbol) => `${symbol} are`),
    ],
    cues,
    closers,
    end: closers[0],
  };
}
