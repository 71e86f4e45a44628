import type { Grammar } from '../../text/grammar';
import type { Tokenizer } from '../model/tokenizer';
import type { Answer } from './answer';

/** A way to go on: an option with what stands before it, or an ending. */
interface Piece {
  text: string;
  tokens: number[];
  /** Undefined for an ending. */
  option?: { list: number; index: number };
}

/** One way to read the tokens so far. Several stay alive where one piece's tokens begin another's. */
interface Reading {
  spelled: Piece[];
  piece: Piece;
  /** How many of the piece's tokens have come. */
  taken: number;
}

export class ListAnswer implements Answer {
  readonly tokens: number[] = [];
  state: Answer['state'] = 'open';
  private readings: Reading[];
  private readonly lists: { first: Piece[]; later: Piece[] }[];
  private readonly endings: Piece[];
  /** Only a grammar with repeats can run on for ever. */
  private readonly limit: number;

  constructor(
    tokenizer: Pick<Tokenizer, 'encodeAfter' | 'endTokens'>,
    private readonly grammar: Grammar,
    prompt: string,
    maxTokens: number,
  ) {
    const piece = (text: string, before = 'a'): Piece => ({ text, tokens: tokenizer.encodeAfter(before, text) });
    this.lists = grammar.lists.map(({ opening, options, separator, take }, list) => {
      const pieces = (lead: string, before?: string) =>
        options.map((text, index) => ({ ...piece(lead + text, before), option: { list, index } }));
      return {
        first: pieces(opening, list === 0 ? prompt : undefined),
        later: take === 'one' ? [] : pieces(separator),
      };
    });
    this.endings = [
      ...grammar.endings.map((text) => piece(text)),
      ...tokenizer.endTokens.map((token) => ({ text: '', tokens: [token] })),
    ];
    this.limit = grammar.lists.some(({ take }) => take === 'any') ? maxTokens : Infinity;
    this.readings = this.lists[0].first.map((first) => ({ spelled: [], piece: first, taken: 0 }));
    this.takeForcedTokens();
  }

  allowed(): number[] {
    return [...new Set(this.readings.map(({ piece, taken }) => piece.tokens[taken]))];
  }

  push(token: number): void {
    const matching = this.readingsOf(token);
    const ending = matching.find(({ piece, taken }) => !piece.option && taken + 1 === piece.tokens.length);
    if (ending || matching.every(({ piece }) => !piece.option)) {
      this.tokens.push(token);
      this.readings = [ending ?? matching[0]];
      this.state = 'ended';
      return;
    }
    this.advance(token);
    this.takeForcedTokens();
    if (this.tokens.length >= this.limit) this.state = 'cut-off';
  }

  text(): string {
    return this.readings[0].spelled
      .map(({ text }) => text)
      .join('')
      .trim();
  }

  /** Stops short of an ending, so that the model reads the answer's last token. */
  private takeForcedTokens(): void {
    while (this.allowed().length === 1 && this.readings.every(({ piece }) => piece.option)) {
      this.advance(this.allowed()[0]);
    }
  }

  private readingsOf(token: number): Reading[] {
    return this.readings.filter(({ piece, taken }) => piece.tokens[taken] === token);
  }

  private advance(token: number): void {
    this.tokens.push(token);
    this.readings = this.readingsOf(token).flatMap(({ spelled, piece, taken }) =>
      taken + 1 < piece.tokens.length || !piece.option
        ? [{ spelled, piece, taken: taken + 1 }]
        : this.continuations([...spelled, piece], piece.option.list),
    );
  }

  private continuations(spelled: Piece[], list: number): Reading[] {
    const isSpent = (index: number) =>
      this.grammar.lists[list].take === 'distinct' &&
      spelled.some(({ option }) => option?.list === list && option.index === index);
    const more = this.lists[list].later.filter((_, index) => !isSpent(index));
    return [...more, ...(this.lists.at(list + 1)?.first ?? this.endings)].map((piece) => ({
      spelled,
      piece,
      taken: 0,
    }));
  }
}
