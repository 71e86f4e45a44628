import type { Tokenizer } from '../model/tokenizer';
import type { Answer } from './answer';

/** One or more of the options, each at most once and in any order, then an ending or an end token. */
export interface ListGrammar {
  options: string[];
  /** Stands between the prompt and the first option. */
  opening: string;
  separator: string;
  endings: string[];
}

/** One way to read the tokens so far. Several stay alive where one option's tokens begin another's. */
interface Reading {
  listed: number[];
  /** The option being spelled, or undefined for an ending. */
  option: number | undefined;
  remaining: number[];
}

/** Enough of the prompt for the first option's tokens to come out as they would after all of it. */
const CONTEXT_CHARACTERS = 16;

export class ListAnswer implements Answer {
  readonly tokens: number[] = [];
  state: Answer['state'] = 'open';
  private readings: Reading[];
  private readonly laterOptions: number[][];
  private readonly endings: number[][];

  constructor(
    tokenizer: Pick<Tokenizer, 'encodeAfter' | 'endTokens'>,
    private readonly grammar: ListGrammar,
    prompt: string,
  ) {
    const afterWord = (text: string) => tokenizer.encodeAfter('a', text);
    this.laterOptions = grammar.options.map((option) => afterWord(grammar.separator + option));
    this.endings = [...grammar.endings.map(afterWord), ...tokenizer.endTokens.map((token) => [token])];
    this.readings = grammar.options.map((text, option) => ({
      listed: [],
      option,
      remaining: tokenizer.encodeAfter(prompt.slice(-CONTEXT_CHARACTERS), grammar.opening + text),
    }));
    this.takeForcedTokens();
  }

  allowed(): number[] {
    return [...new Set(this.readings.map(({ remaining }) => remaining[0]))];
  }

  push(token: number): void {
    const matching = this.readings.filter(({ remaining }) => remaining[0] === token);
    const ending = matching.find(({ option, remaining }) => option === undefined && remaining.length === 1);
    if (ending || matching.every(({ option }) => option === undefined)) {
      this.tokens.push(token);
      this.readings = [ending ?? matching[0]];
      this.state = 'ended';
      return;
    }
    this.advance(token);
    this.takeForcedTokens();
  }

  text(): string {
    return this.readings[0].listed.map((option) => this.grammar.options[option]).join(this.grammar.separator);
  }

  /** Stops short of an ending, so that the model reads the answer's last token. */
  private takeForcedTokens(): void {
    while (this.allowed().length === 1 && this.readings.every(({ option }) => option !== undefined)) {
      this.advance(this.allowed()[0]);
    }
  }

  private advance(token: number): void {
    this.tokens.push(token);
    this.readings = this.readings
      .filter(({ remaining }) => remaining[0] === token)
      .flatMap(({ listed, option, remaining }) =>
        remaining.length > 1 || option === undefined
          ? [{ listed, option, remaining: remaining.slice(1) }]
          : this.continuations([...listed, option]),
      );
  }

  private continuations(listed: number[]): Reading[] {
    const options = this.laterOptions.map((remaining, option) => ({ listed, option, remaining }));
    return [
      ...options.filter(({ option }) => !listed.includes(option)),
      ...this.endings.map((remaining) => ({ listed, option: undefined, remaining })),
    ];
  }
}
