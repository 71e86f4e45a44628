import type { Grammar } from '../text/grammar';
import type { Answer } from './answer';
import { Spelling, type Part, type Piece, type Speller } from './spelling';

/** One way to read the tokens so far. Several stay alive where one piece's tokens begin another's. */
interface Reading {
  spelled: Part[];
  piece: Piece;
  /** How many of the piece's tokens have come. */
  taken: number;
}

const isLastToken = ({ piece, taken }: Reading) => taken + 1 === piece.tokens.length;
const hasEnding = ({ piece }: Reading) => piece.parts.some(({ option }) => !option);
/** Whether its next token belongs to an ending. */
const isEnding = (reading: Reading) => hasEnding(reading) && (reading.piece.parts.length === 1 || isLastToken(reading));

export class ListAnswer implements Answer {
  readonly tokens: number[] = [];
  state: Answer['state'] = 'open';
  private readings: Reading[];
  private readonly spelling: Spelling;
  /** Only a grammar with repeats can run on for ever. */
  private readonly limit: number;

  constructor(
    speller: Speller,
    grammar: Grammar,
    prompt: string,
    maxTokens: number,
    private readonly leastTokens = 0,
  ) {
    this.spelling = new Spelling(speller, grammar, prompt);
    this.limit = grammar.lists.some(({ take }) => take === 'any') ? maxTokens : Infinity;
    this.readings = this.readingsAfter([]);
    this.takeForcedTokens();
  }

  allowed(): number[] {
    const goingOn = this.tokens.length < this.leastTokens ? this.readings.filter((reading) => !isEnding(reading)) : [];
    return [...new Set((goingOn.length > 0 ? goingOn : this.readings).map(({ piece, taken }) => piece.tokens[taken]))];
  }

  push(token: number): void {
    const matching = this.readingsOf(token);
    const whole = matching.find((reading) => hasEnding(reading) && isLastToken(reading));
    if (whole || matching.every(isEnding)) {
      const { spelled, piece, taken } = whole ?? matching[0];
      this.tokens.push(token);
      this.readings = [{ spelled: [...spelled, ...piece.parts.filter(({ option }) => option)], piece, taken }];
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
    while (this.allowed().length === 1 && !this.readings.some(isEnding)) this.advance(this.allowed()[0]);
  }

  private readingsOf(token: number): Reading[] {
    return this.readings.filter(({ piece, taken }) => piece.tokens[taken] === token);
  }

  private advance(token: number): void {
    this.tokens.push(token);
    this.readings = this.readingsOf(token).flatMap((reading) =>
      isLastToken(reading)
        ? this.readingsAfter([...reading.spelled, ...reading.piece.parts])
        : [{ ...reading, taken: reading.taken + 1 }],
    );
  }

  private readingsAfter(spelled: Part[]): Reading[] {
    return this.spelling.after(spelled).map((piece) => ({ spelled, piece, taken: 0 }));
  }
}
