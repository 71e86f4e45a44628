import { argMax, logSumExp, sum } from '../../stats/series';
import type { Network } from '../graph/network';
import { MAX_BINDING_BYTES } from '../graph/transformer';
import type { PromptText, Tokenizer } from '../model/tokenizer';
import { FreeAnswer, type Answer } from './answer';
import { ListAnswer, type ListGrammar } from './list-answer';
import { TokenTree, type Branch } from './token-tree';

export interface DecodeRequest {
  id: string;
  prompt: PromptText;
  /** The limit of a free answer. A grammar ends by itself, and this then only guides the batch size. */
  maxTokens: number;
  stops?: string[];
  grammar?: ListGrammar;
}

export interface Completion {
  id: string;
  /** As the model read it, chat template included. */
  prompt: string;
  promptTokens: number;
  text: string;
  tokens: number[];
  cutOff: boolean;
  /** One for each choice that the model made, among the tokens that it was allowed. */
  logProbabilities: number[];
  /** Each is (layers + 1) × width: at the prompt's last token, and at the last token that the model read. */
  activations: { prompt: Float32Array; answer: Float32Array };
}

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
    const { context, vocabulary } = this.network.architecture;
    if (prompt.tokens.length === 0) throw new Error('A prompt is empty.');
    if (prompt.tokens.length + request.maxTokens > context) {
      throw new Error(
        `A prompt of ${prompt.tokens.length} tokens and its answer of up to ${request.maxTokens} do not fit the ` +
          `model's context of ${context}. Shorten the instructions, or use a smaller base.`,
      );
    }
    if (prompt.tokens.some((token) => !(token < vocabulary))) {
      throw new Error('The tokenizer gives tokens that the model does not have. Are the files from one checkpoint?');
    }
    const answer = request.grammar
      ? new ListAnswer(this.tokenizer, request.grammar, prompt.text)
      : new FreeAnswer(this.tokenizer, request.stops ?? [], request.maxTokens);
    const unread = new Float32Array();
    this.waiting.push({
      request,
      prompt,
      answer,
      logProbabilities: [],
      activations: { prompt: unread, answer: unread },
    });
  }

  /** Returns the items that this step finished. */
  async step(): Promise<Completion[]> {
    this.admit();
    if (this.running.size === 0) return [];
    const { step, readers } = this.tree.pack(this.stepTokens(), this.waiting.at(0)?.prompt.tokens);
    const readouts = await this.network.step(step);
    this.tokensComputed += step.tokens.length;

    const choosing = readers.flatMap(({ branch, position }, row) => {
      const job = this.running.get(branch);
      if (!job) return [];
      job.activations.answer = readouts[row].activations.slice();
      if (position === job.prompt.tokens.length - 1) job.activations.prompt = readouts[row].activations.slice();
      return position === branch.length - 1 ? [{ branch, job, final: readouts[row].final }] : [];
    });
    const free = choosing.filter(({ job }) => !job.request.grammar);
    const freeLogits = await this.network.logits(free.map(({ final }) => final));

    return choosing.flatMap((choice) => {
      const { branch, job, final } = choice;
      const allowed = job.answer.allowed();
      const logits = allowed ? this.network.logitsOf(final, allowed) : freeLogits[free.indexOf(choice)];
      const best = argMax(logits);
      job.logProbabilities.push(logits[best] - logSumExp(logits));
      job.answer.push(allowed ? allowed[best] : best);
      if (job.answer.state !== 'open') return [this.finish(branch, job)];
      this.tree.extend(branch, job.answer.tokens.slice(branch.length - job.prompt.tokens.length));
      return [];
    });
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
      this.tree.extend(branch, job.answer.tokens);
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
