import type { Architecture } from '../model/architecture';
import type { Tokenizer } from '../model/tokenizer';
import { FreeAnswer, type Answer } from './answer';
import { Choice } from './choice';
import { placed, type Edit } from './edits';
import { ListAnswer } from './list-answer';
import type { Activations, NativeCompletion, DecodeRequest, Spelling } from './request';

/** One answer on its way. A request with candidates has one for each. */
export interface Job {
  request: DecodeRequest;
  prompt: { text: string; tokens: number[] };
  edits: Edit[];
  answer: Answer;
  logProbabilities: number[];
  activations: Activations;
}

export class PromptTooLong extends Error {}

export type ModelLimits = Pick<Architecture, 'context' | 'vocabulary'> & Partial<Pick<Architecture, 'encoding'>>;

/** Returns those that do not fit the model's context, and were left out. */
export function submitAll(requests: DecodeRequest[], decoder: { submit(request: DecodeRequest): void }) {
  return requests.flatMap((request) => {
    try {
      decoder.submit(request);
      return [];
    } catch (error) {
      if (!(error instanceof PromptTooLong)) throw error;
      return [{ id: request.id, problem: error.message }];
    }
  });
}

/** Throws if the model cannot take the request. */
export function jobsFor(request: DecodeRequest, tokenizer: Tokenizer, limits: ModelLimits): Job[] {
  const { context, vocabulary, encoding = 'rope' } = limits;
  if (tokenizer.isFarOver(request.prompt.text, context)) {
    throw new PromptTooLong(
      `A prompt of ${request.prompt.text.length.toLocaleString('en')} characters is over twice the model's context of ` +
        `${context} tokens. Shorten the instructions, or use shorter items.`,
    );
  }
  const prompt = tokenizer.encodePrompt(request.prompt);
  if (prompt.tokens.length === 0) throw new Error('A prompt is empty.');
  // A table of positions is sized for the right answers, so a limit that only guards against rambling gives way.
  const maxTokens =
    encoding === 'rope' ? request.maxTokens : Math.min(request.maxTokens, context - prompt.tokens.length);
  const answers = answersFor({ ...request, maxTokens }, prompt.text, tokenizer);
  const answerTokens = Math.max(1, maxTokens, ...answers.map(({ tokens }) => tokens.length));
  if (prompt.tokens.length + answerTokens > context) {
    throw new PromptTooLong(
      `A prompt of ${prompt.tokens.length} tokens and its answer of up to ${answerTokens} do not fit the ` +
        `model's context of ${context}. Shorten the instructions, or use shorter items.`,
    );
  }
  if (prompt.tokens.some((token) => !(token < vocabulary))) {
    throw new Error('The tokenizer gives tokens that the model does not have. Are the files from one checkpoint?');
  }
  return answers.map((answer) => ({
    request: { ...request, maxTokens },
    prompt,
    edits: placed(request.edits, prompt.tokens.length),
    answer,
    logProbabilities: [],
    activations: { prompt: new Float32Array(), answer: new Float32Array() },
  }));
}

export function spellPrompt({ prompt, request }: Job, tokenizer: Tokenizer): Spelling {
  const gold = tokenizer.encodeAfter(prompt.text, ` ${request.gold ?? ''}`);
  const firstOf = (text: string) => tokenizer.encodeAfter(`${prompt.text} ${request.gold ?? ''}`, text).slice(0, 1);
  const closing = request.closing ? firstOf(request.closing) : [];
  const endings = request.endings?.flatMap(firstOf) ?? [];
  const stops = [...new Set([...closing, ...tokenizer.endTokens, ...endings])];
  return { prompt: tokenizer.spell(prompt.tokens), gold: tokenizer.spell(gold), stops };
}

export function completionOf(job: Job, tokenizer: Tokenizer): NativeCompletion {
  const { request, prompt, answer, logProbabilities, activations } = job;
  return {
    id: request.id,
    prompt: prompt.text,
    promptTokens: prompt.tokens.length,
    text: answer.text(),
    tokens: answer.tokens,
    cutOff: answer.state === 'cut-off',
    logProbabilities,
    activations,
    ...(request.gold !== undefined && {
      spelled: { ...spellPrompt(job, tokenizer), answer: tokenizer.spell(answer.tokens) },
    }),
  };
}

function answersFor(request: DecodeRequest, prompt: string, tokenizer: Tokenizer): Answer[] {
  const { candidates, grammar, stops = [], maxTokens, ignoresEnd, asLongAs } = request;
  const leastTokens = asLongAs === undefined ? 0 : tokenizer.encodeAfter(prompt, ` ${asLongAs}`).length;
  if (grammar) return [new ListAnswer(tokenizer, grammar, prompt, maxTokens, leastTokens)];
  if (!candidates)
    return [
      new FreeAnswer(tokenizer, { stops, tokens: ignoresEnd ? [] : tokenizer.endTokens }, maxTokens, leastTokens),
    ];
  return new Choice(tokenizer, prompt, candidates, request.endings ?? []).candidates;
}
