import { argMax, logSumExp, sum } from '../stats/series';
import type { Answer } from './answer';
import type { NativeCompletion } from './request';
import { mergedTokens, type Speller } from './spelling';

/** An answer that the model reads whole, to give each token its probability. */
export class Candidate implements Answer {
  readonly state = 'ended';

  constructor(
    readonly tokens: number[],
    private readonly spelling: string,
    readonly choice: Choice,
  ) {}

  allowed(): undefined {
    return undefined;
  }

  push(): void {
    throw new Error('A candidate is whole from the start.');
  }

  text(): string {
    return this.spelling;
  }
}

/** Collects one request's candidates as they are scored. A candidate with several spellings has their summed probability. */
export class Choice {
  readonly candidates: Candidate[];
  private readonly scored: NativeCompletion[] = [];

  constructor(
    speller: Speller,
    prompt: string,
    private readonly texts: string[],
    endings: string[],
  ) {
    this.candidates = texts.flatMap((text) => {
      const plain = speller.encodeAfter(prompt, ` ${text}`);
      const merged = endings
        .map((ending) => mergedTokens(speller, prompt, ` ${text}`, ending))
        .filter((spelled) => !!spelled);
      // A spelling that begins with another is already counted in that one's probability.
      const spellings = [plain, ...merged].filter((tokens, index, all) =>
        all.every((other, place) => !startsWith(tokens, other) || (other.length === tokens.length && place >= index)),
      );
      return spellings.map((tokens) => new Candidate(tokens, text, this));
    });
  }

  /** Returns the likeliest once all are in, and the first of them on a tie. */
  add(candidate: NativeCompletion): NativeCompletion[] {
    if (this.scored.push(candidate) < this.candidates.length) return [];
    const likelihood = ({ logProbabilities }: NativeCompletion) => sum(logProbabilities);
    const byText = this.texts.map((wanted) => this.scored.filter(({ text }) => text === wanted));
    const reached = byText.map((spellings) => logSumExp(spellings.map(likelihood)));
    // The plain spelling stands for them, so that every item's activations are read at the same kind of token.
    const plains = this.texts.map((text) => this.candidates.filter((candidate) => candidate.text() === text)[0].tokens);
    const totals = withoutLonger(plains, reached);
    const best = argMax(totals);
    const [plain] = byText[best].filter((completion) => completion.tokens === plains[best]);
    return [{ ...plain, logProbabilities: [totals[best] - logSumExp(totals)] }];
  }
}

/** The probability of "1" takes in that of "10", which could then never win. So each gives up its longer rivals' share. */
function withoutLonger(spellings: number[][], logProbabilities: number[]): number[] {
  const extend = (tokens: number[], start: number[]) => tokens.length > start.length && startsWith(tokens, start);
  return logProbabilities.map((whole, place) => {
    const longer = spellings.filter((spelling) => extend(spelling, spellings[place]));
    const nearest = longer.filter((longest) => !longer.some((other) => extend(longest, other)));
    const share = sum(nearest.map((near) => Math.exp(logProbabilities[spellings.indexOf(near)] - whole)));
    return whole + Math.log(Math.max(Number.EPSILON, 1 - share));
  });
}

function startsWith(tokens: number[], start: number[]): boolean {
  return start.every((token, index) => token === tokens[index]);
}
