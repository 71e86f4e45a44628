import { argMax, logSumExp, sum } from '../../stats/series';
import type { Network } from '../graph/network';
import { MAX_BINDING_BYTES } from '../graph/transformer';
import type { Tokenizer } from '../model/tokenizer';
import { FreeAnswer, type Answer } from './answer';
import { Candidate, Choice } from './choice';
import { ListAnswer } from './list-answer';
import type { Completion, DecodeRequest } from './request';
import { TokenTree, type Branch } from './token-tree';

export interface BatchLimits {
  stepTokens: number;
  /** Every new token attends over the whole cache, so items wait rather than grow it past this. */
  cacheTokens: number;
  items: number;
}

interface Job {
  request: DecodeRequest;
  prompt: { text: string; tokens: number[] };
  answer: Answer;
  logProbabilities: number[];
  activations: Completion['activations'];
}

/** Greedy decoding of many items at once. Items join as others finish, and each call to `step` is one packed step. */
export class Decoder {
  private readonly tree: TokenTree;
  private readonly waiting: Job[] = [];
  private readonly running = new Map<Branch, Job>();
  /** Tokens that steps have computed. A shared prefix counts once. */
  tokensComputed = 0;

  constructor(
    private readonly network: Network,
    private readonly tokenizer: Tokenizer,
    private readonly limits: BatchLimits,
  ) {
    this.tree = new TokenTree(network.architecture.attentionWindow);
  }

  get unfinished(): number {
    return this.waiting.length + this.running.size;
  }

  submit(request: DecodeRequest): void {
    const prompt = this.tokenizer.encodePrompt(request.prompt);
    const { context, vocabulary, encoding } = this.network.architecture;
    if (prompt.tokens.length === 0) throw new Error('A prompt is empty.');
    // A table of positions is sized for the right answers, so a limit that only guards against rambling gives way.
    const maxTokens =
      encoding === 'rope' ? request.maxTokens : Math.min(request.maxTokens, context - prompt.tokens.length);
    const answers = this.answersFor({ ...request, maxTokens }, prompt.text);
    const answerTokens = Math.max(1, maxTokens, ...answers.map(({ tokens }) => tokens.length));
    if (prompt.tokens.length + answerTokens > context) {
      throw new Error(
        `A prompt of ${prompt.tokens.length} tokens and its answer of up to ${answerTokens} do not fit the ` +
          `model's context of ${context}. Shorten the instructions, or use shorter items.`,
      );
    }
    if (prompt.tokens.some((token) => !(token < vocabulary))) {
      throw new Error('The tokenizer gives tokens that the model does not have. Are the files from one checkpoint?');
    }
    const unread = new Float32Array();
    for (const answer of answers) {
      const activations = { prompt: unread, answer: unread };
      this.waiting.push({ request, prompt, answer, logProbabilities: [], activations });
    }
  }

  /** Returns the items that this step finished. */
  async step(): Promise<Completion[]> {
    this.admit();
    if (this.running.size === 0) return [];
    const { step, readers } = this.tree.pack(this.stepTokens(), this.waiting.at(0)?.prompt.tokens);
    const readouts = await this.network.step(step);
    this.tokensComputed += step.tokens.length;

    const reads = readers.flatMap(({ branch, position }, row) => {
      const job = this.running.get(branch);
      if (!job) return [];
      const { activations, final } = readouts[row];
      const isLast = position === branch.length - 1;
      if (isLast) job.activations.answer = activations.slice();
      if (position === job.prompt.tokens.length - 1) job.activations.prompt = activations.slice();
      return isLast || job.answer instanceof Candidate ? [{ branch, job, final, isLast }] : [];
    });
    const unrestricted = reads.filter(({ job, isLast }) =>
      job.answer instanceof Candidate ? !isLast : !job.request.grammar,
    );
    const allLogits = await this.network.logits(unrestricted.map(({ final }) => final));

    return reads.flatMap((read) => {
      const { branch, job, final, isLast } = read;
      const { answer, logProbabilities } = job;
      if (answer instanceof Candidate && isLast) return answer.choice.add(this.finish(branch, job));
      const allowed = answer.allowed();
      const logits = allowed ? this.network.logitsOf(final, allowed) : allLogits[unrestricted.indexOf(read)];
      const taken = answer instanceof Candidate ? answer.tokens[logProbabilities.length] : argMax(logits);
      logProbabilities.push(logits[taken] - logSumExp(logits));
      if (answer instanceof Candidate) return [];
      answer.push(allowed ? allowed[taken] : taken);
      if (answer.state !== 'open') return [this.finish(branch, job)];
      this.tree.extend(branch, answer.tokens.slice(branch.length - job.prompt.tokens.length));
      return [];
    });
  }

  private answersFor({ candidates, grammar, stops = [], maxTokens }: DecodeRequest, prompt: string): Answer[] {
    if (grammar) return [new ListAnswer(this.tokenizer, grammar, prompt, maxTokens)];
    if (!candidates) return [new FreeAnswer(this.tokenizer, stops, maxTokens)];
    const choice = new Choice(candidates);
    return candidates.map((text) => new Candidate(this.tokenizer.encodeAfter(prompt, ` ${text}`), text, choice));
  }

  private admit(): void {
    // Most answers end well before their limit, so half of it is set aside.
    const room = ({ request, answer }: Job) => Math.max(0, request.maxTokens - answer.tokens.length) / 2;
    while (this.waiting.length > 0 && this.running.size < this.limits.items) {
      const [job] = this.waiting;
      const expected =
        this.tree.size + this.tree.cost(job.prompt.tokens) + sum([job, ...this.running.values()].map(room));
      const isFull = this.tree.pending >= this.limits.stepTokens || expected > this.limits.cacheTokens;
      if (isFull && this.running.size > 0) return;
      this.waiting.shift();
      const branch = this.tree.open(job.prompt.tokens);
      this.tree.extend(branch, job.answer.tokens, job.answer instanceof Candidate);
      this.running.set(branch, job);
    }
  }

  /** Attention scores are heads × new tokens × cache, and must fit one binding. */
  private stepTokens(): number {
    const cache = 1 + this.tree.size + (this.waiting.at(0)?.prompt.tokens.length ?? 0);
    const fitting = Math.floor(MAX_BINDING_BYTES / (4 * this.network.architecture.heads * cache));
    return Math.max(1, Math.min(this.limits.stepTokens, fitting));
  }

  private finish(branch: Branch, { request, prompt, answer, logProbabilities, activations }: Job): Completion {
    this.tree.close(branch);
    this.running.delete(branch);
    return {
      id: request.id,
      prompt: prompt.text,
      promptTokens: prompt.tokens.length,
      text: answer.text(),
      tokens: answer.tokens,
      cutOff: answer.state === 'cut-off',
      logProbabilities,
      activations,
    };
  }
}
