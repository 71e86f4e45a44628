import type { Tokenizer } from '../model/tokenizer';

/** An answer being decoded greedily. */
export interface Answer {
  readonly tokens: number[];
  readonly state: 'open' | 'ended' | 'cut-off';
  /** The tokens that may come next, or undefined for any. */
  allowed(): number[] | undefined;
  /** Takes the model's choice. It may add further tokens that leave no choice. */
  push(token: number): void;
  text(): string;
}

/** The text up to the first of the stops. */
export function beforeStops(text: string, stops: string[]): string {
  const found = stops.map((stop) => text.indexOf(stop)).filter((index) => index >= 0);
  return text.slice(0, Math.min(text.length, ...found));
}

/** Ends at an end token, at one of the stop texts, or at the token limit. */
export class FreeAnswer implements Answer {
  readonly tokens: number[] = [];
  state: Answer['state'] = 'open';

  constructor(
    private readonly tokenizer: Pick<Tokenizer, 'decode'>,
    private readonly ends: { stops: string[]; tokens: number[] },
    private readonly maxTokens: number,
    private readonly leastTokens = 0,
  ) {}

  allowed(): undefined {
    return undefined;
  }

  get mayEnd(): boolean {
    return this.tokens.length >= this.leastTokens;
  }

  endsWith(token: number): boolean {
    const text = this.decoded([...this.tokens, token]);
    return this.ends.tokens.includes(token) || beforeStops(text, this.ends.stops) !== text;
  }

  push(token: number): void {
    const hasEnded = this.endsWith(token);
    this.tokens.push(token);
    if (hasEnded) this.state = 'ended';
    else if (this.tokens.length >= this.maxTokens) this.state = 'cut-off';
  }

  text(): string {
    return beforeStops(this.decoded(), this.ends.stops).trim();
  }

  private decoded(tokens = this.tokens): string {
    return this.tokenizer.decode(tokens.filter((token) => !this.ends.tokens.includes(token)));
  }
}
