import type { Tokenizer } from '../model/tokenizer';
import { groupBy } from '../stats/series';
import type { Grammar } from '../text/grammar';

export type Speller = Pick<Tokenizer, 'encodeAfter' | 'endTokens'>;

/** An option with what stands before it, or an ending. */
export interface Part {
  text: string;
  /** Undefined for an ending. */
  option?: { list: number; index: number };
}

/** A way to go on: one part, or several that the tokenizer spells with a token across their join. */
export interface Piece {
  parts: Part[];
  text: string;
  tokens: number[];
  /** The text that it was spelled after. */
  before: string;
}

/** Llama 3 has a token for every three digits. */
const MAX_PARTS = 3;

/** The tokens of the two texts together, if they are not just each one's own. */
export function mergedTokens(speller: Speller, before: string, first: string, second: string): number[] | undefined {
  const apart = [...speller.encodeAfter(before, first), ...speller.encodeAfter('a', second)];
  const together = speller.encodeAfter(before, first + second);
  return together.join() === apart.join() ? undefined : together;
}

/** A grammar's parts as one model spells them. Qwen, for one, ends an answer of " }" with the single token " }\n". */
export class Spelling {
  private readonly lists: { first: Piece[]; later: Piece[] }[];
  private readonly endings: Piece[];
  /** By list: what may follow one of its options with no space between, grouped by its first word. */
  private readonly joinable: Map<string, Piece[]>[];
  private readonly merges = new Map<Piece, Piece[]>();

  constructor(
    private readonly speller: Speller,
    private readonly grammar: Grammar,
    prompt: string,
  ) {
    const pieceOf = (part: Part, before = 'a'): Piece => ({
      parts: [part],
      text: part.text,
      tokens: speller.encodeAfter(before, part.text),
      before,
    });
    this.lists = grammar.lists.map(({ opening, options, separator, take }, list) => {
      const pieces = (lead: string, before?: string) =>
        options.map((text, index) => pieceOf({ text: lead + text, option: { list, index } }, before));
      return {
        first: pieces(opening, list === 0 ? prompt : undefined),
        later: take === 'one' ? [] : pieces(separator),
      };
    });
    this.endings = [
      ...grammar.endings.map((text) => pieceOf({ text })),
      ...speller.endTokens.map((token) => ({ parts: [{ text: '' }], text: '', tokens: [token], before: '' })),
    ];
    this.joinable = this.lists.map((_, list) => {
      const byWord = groupBy(this.following(list), ({ text }) => text.split(' ')[0]);
      byWord.delete('');
      return byWord;
    });
  }

  /** The ways to go on after these parts. */
  after(spelled: Part[]): Piece[] {
    const list = spelled.at(-1)?.option?.list;
    const pieces = list === undefined ? this.lists[0].first : this.following(list);
    return pieces.flatMap((piece) => this.withMerges(piece)).filter(({ parts }) => !this.repeats(spelled, parts));
  }

  private following(list: number): Piece[] {
    return [...this.lists[list].later, ...(this.lists.at(list + 1)?.first ?? this.endings)];
  }

  private repeats(spelled: Part[], parts: Part[]): boolean {
    return parts.some(({ option }, place) => {
      if (!option || this.grammar.lists[option.list].take !== 'distinct') return false;
      const isSame = (other: Part) => other.option?.list === option.list && other.option.index === option.index;
      return spelled.some(isSame) || parts.slice(0, place).some(isSame);
    });
  }

  /** The piece, and each longer one in which its last token merges with what follows. */
  private withMerges(piece: Piece): Piece[] {
    const known = this.merges.get(piece);
    if (known) return known;
    const { parts, text, before } = piece;
    const { option } = parts[parts.length - 1];
    const lastWord = text.slice(Math.max(0, text.lastIndexOf(' ')));
    const all = [piece];
    for (const [word, nexts] of option && parts.length < MAX_PARTS ? this.joinable[option.list] : []) {
      // The two words at the join decide, and the same few come up item after item.
      for (const next of mergedTokens(this.speller, 'a', lastWord, word) ? nexts : []) {
        const tokens = mergedTokens(this.speller, before, text, next.text);
        if (tokens)
          all.push(...this.withMerges({ parts: [...parts, ...next.parts], text: text + next.text, tokens, before }));
      }
    }
    this.merges.set(piece, all);
    return all;
  }
}
