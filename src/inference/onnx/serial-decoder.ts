// Greedy decoding of one item at a time, on a model that gives only the next token's logits.
import { NotFinite } from '../../model/network';
import type { Tokenizer } from '../../model/tokenizer';
import { argMax, logSumExp, sharedStart } from '../../stats/series';
import { Candidate } from '../choice';
import { completionOf, jobsFor, type Job, type ModelLimits } from '../job';
import type { Completion, DecodeRequest } from '../request';

/** The model's state after some tokens. Going on from it leaves it as it is. */
export interface Reading {
  tokens: number[];
  logits: Float32Array;
  free(): void;
}

export interface CausalModel<State extends Reading = Reading> {
  readsSeveralAfterCache: boolean;
  read(tokens: number[], before?: State): Promise<State>;
}

/**
 * A prompt is always read in stretches of this length, so its numbers do not depend on what was kept of earlier ones.
 * It also bounds the logits, which most exports give for every token.
 */
const STRETCH = 64;

export function logProbabilityOf(logits: Float32Array, token: number): number {
  const logProbability = logits[token] - logSumExp(logits);
  if (Number.isNaN(logProbability)) throw new NotFinite();
  return logProbability;
}

export class SerialDecoder {
  /** The jobs of each request. The first is under way. */
  private readonly waiting: Job[][] = [];
  private work: AsyncGenerator<Completion[], void> | undefined;
  /** Starts of the last prompt that the next one shares, shortest first. */
  private kept: Reading[] = [];

  constructor(
    private readonly model: CausalModel,
    private readonly tokenizer: Tokenizer,
    private readonly limits: ModelLimits,
  ) {}

  get unfinished(): number {
    return this.waiting.length;
  }

  submit(request: DecodeRequest): void {
    this.waiting.push(jobsFor(request, this.tokenizer, this.limits));
  }

  /** One pass of the model. Returns the item that it finished, if any. */
  async step(): Promise<Completion[]> {
    if (this.waiting.length === 0) return [];
    const { done, value } = await (this.work ??= this.answer(this.waiting[0])).next();
    if (!done && value.length === 0) return [];
    await this.work.return();
    this.work = undefined;
    this.waiting.shift();
    return value ?? [];
  }

  async free(): Promise<void> {
    await this.work?.return();
    for (const reading of this.kept.splice(0)) reading.free();
  }

  /** It yields after each pass, so that a long item can be paused. */
  private async *answer(jobs: Job[]): AsyncGenerator<Completion[], void> {
    const prompt = yield* this.readPrompt(jobs[0].prompt.tokens);
    try {
      for (const job of jobs) {
        const { answer } = job;
        yield* answer instanceof Candidate ? this.score(job, prompt) : this.write(job, prompt);
        const completion = completionOf(job, this.tokenizer);
        const finished = answer instanceof Candidate ? answer.choice.add(completion) : [completion];
        yield finished.map((whole) => ({ ...whole, activations: undefined }));
      }
    } finally {
      prompt.free();
    }
  }

  private async *readPrompt(tokens: number[]): AsyncGenerator<never[], Reading> {
    if (!this.model.readsSeveralAfterCache) return await this.model.read(tokens);
    const isStart = ({ tokens: start }: Reading) =>
      start.length < tokens.length && sharedStart(start, tokens) === start.length;
    for (const reading of this.kept) if (!isStart(reading)) reading.free();
    this.kept = this.kept.filter(isStart);
    const shared = sharedStart(tokens, this.waiting.at(1)?.[0].prompt.tokens ?? []);

    let reading = this.kept.at(-1);
    try {
      for (let start = reading?.tokens.length ?? 0; ; start += STRETCH) {
        const end = start + STRETCH;
        const next = await this.model.read(tokens.slice(start, end), reading);
        if (end >= tokens.length) return next;
        if (reading && !this.kept.includes(reading)) reading.free();
        reading = next;
        if (end <= shared && end + STRETCH > shared) this.kept.push(next);
        yield [];
      }
    } finally {
      if (reading && !this.kept.includes(reading)) reading.free();
    }
  }

  private async *write({ answer, logProbabilities }: Job, prompt: Reading): AsyncGenerator<never[], void> {
    yield* this.follow(
      prompt,
      (read) => answer.tokens.slice(read),
      (logits) => {
        const allowed = answer.allowed();
        const among = allowed ? Float32Array.from(allowed, (token) => logits[token]) : logits;
        const best = argMax(among);
        logProbabilities.push(logProbabilityOf(among, best));
        answer.push(allowed?.[best] ?? best);
        return answer.state === 'open';
      },
    );
  }

  private async *score({ answer, logProbabilities }: Job, prompt: Reading): AsyncGenerator<never[], void> {
    yield* this.follow(
      prompt,
      (read) => answer.tokens.slice(read, logProbabilities.length),
      (logits) => {
        logProbabilities.push(logProbabilityOf(logits, answer.tokens[logProbabilities.length]));
        return logProbabilities.length < answer.tokens.length;
      },
    );
  }

  /** Reads the answer's tokens that are `unread`, hands the logits to `take`, and goes on while that says so. */
  private async *follow(
    prompt: Reading,
    unread: (read: number) => number[],
    take: (logits: Float32Array) => boolean,
  ): AsyncGenerator<never[], void> {
    const most = this.model.readsSeveralAfterCache ? STRETCH : 1;
    let reading = prompt;
    try {
      for (;;) {
        const tokens = unread(reading.tokens.length - prompt.tokens.length).slice(0, most);
        if (tokens.length > 0) {
          const next = await this.model.read(tokens, reading);
          if (reading !== prompt) reading.free();
          reading = next;
          yield [];
        } else if (!take(reading.logits)) return;
      }
    } finally {
      if (reading !== prompt) reading.free();
    }
  }
}
