import type { Architecture } from '../model/architecture';
import type { Spelled, Tokenizer } from '../model/tokenizer';
import { FreeAnswer, type Answer } from './answer';
import { Choice } from './choice';
import { ListAnswer } from './list-answer';
import type { Completion, DecodeRequest } from './request';

/** One answer on its way. A request with candidates has one for each. */
export interface Job {
  request: DecodeRequest;
  prompt: { text: string; tokens: number[] };
  answer: Answer;
  logProbabilities: number[];
  activations: Completion['activations'];
}

export class PromptTooLong extends Error {}

/** Throws if the model cannot take the request. */
export function jobsFor(request: DecodeRequest, tokenizer: Tokenizer, architecture: Architecture): Job[] {
  const { context, vocabulary, encoding } = architecture;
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
    answer,
    logProbabilities: [],
    activations: { prompt: new Float32Array(), answer: new Float32Array() },
  }));
}

export function spellPrompt({ prompt, request }: Job, tokenizer: Tokenizer): Record<'prompt' | 'gold', Spelled> {
  const gold = tokenizer.encodeAfter(prompt.text, ` ${request.gold ?? ''}`);
  return { prompt: tokenizer.spell(prompt.tokens), gold: tokenizer.spell(gold) };
}

export function completionOf(job: Job, tokenizer: Tokenizer): Completion {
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
  const { candidates, grammar, stops = [], maxTokens, ignoresEnd } = request;
  if (grammar) return [new ListAnswer(tokenizer, grammar, prompt, maxTokens)];
  if (!candidates)
    return [new FreeAnswer(tokenizer, { stops, tokens: ignoresEnd ? [] : tokenizer.endTokens }, maxTokens)];
  return new Choice(tokenizer, prompt, candidates, request.endings ?? []).candidates;
}
