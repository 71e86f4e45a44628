import { argMax, logSumExp, sum } from '../../stats/series';
import type { Answer } from './answer';
import type { Completion } from './request';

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

/** Collects one request's candidates as they are scored. */
export class Choice {
  private readonly scored = new Map<string, Completion>();

  constructor(private readonly candidates: string[]) {}

  /** Returns the likeliest once all are in, and the first of them on a tie. */
  add(candidate: Completion): Completion[] {
    this.scored.set(candidate.text, candidate);
    const all = this.candidates.flatMap((text) => this.scored.get(text) ?? []);
    if (all.length < this.candidates.length) return [];
    const totals = all.map(({ logProbabilities }) => sum(logProbabilities));
    const best = argMax(totals);
    return [{ ...all[best], logProbabilities: [totals[best] - logSumExp(totals)] }];
  }
}
