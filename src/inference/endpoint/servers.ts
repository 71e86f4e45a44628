// What each kind of server is sent for one greedy answer, and how its reply is read.
import * as z from 'zod';
import type { DecodeRequest } from '../request';

export interface Reply {
  text: string;
  /** "stop", "length", or why it broke off. */
  finish?: string;
  promptTokens?: number;
  answerTokens?: number;
}

export interface Server {
  name: string;
  /** The path is from the endpoint's base. */
  ask(model: string, request: DecodeRequest): { path: string; body: object };
  reply: z.ZodType<Reply>;
}

/** OpenAI takes no more. The others are cut here. */
const MOST_STOPS = 4;

const message = z.object({ content: z.string().nullable() });
const count = z.number().optional().catch(undefined);
/** A gateway may send one with a status of 200. */
const error = z.unknown().optional();

/** The last one is to be continued. */
const messagesOf = ({ prompt: { text, replyOpening } }: DecodeRequest) => [
  { role: 'user', content: text },
  { role: 'assistant', content: replyOpening },
];

const choiceSchema = z
  .object({ text: z.string().optional(), message: message.optional(), finish_reason: z.string().nullish(), error })
  .refine((choice) => choice.text !== undefined || choice.message !== undefined);

const openAiReply = z
  .object({
    choices: z.array(choiceSchema).min(1),
    usage: z.object({ prompt_tokens: count, completion_tokens: count }).nullish(),
    error,
  })
  .transform(({ choices: [choice], usage, error }) => {
    const text = choice.text ?? choice.message?.content ?? '';
    // An empty answer counts only where the server says that the model ended it.
    const hasFailed = [error, choice.error].some(Boolean) || !(text || choice.finish_reason);
    return {
      text,
      finish: hasFailed ? 'error' : (choice.finish_reason ?? undefined),
      promptTokens: usage?.prompt_tokens,
      answerTokens: usage?.completion_tokens,
    };
  });

/** Fields beyond OpenAI's go only to a server that is known to take them. */
function openAiServer(name: string, sampling: object = {}, chat: object = {}): Server {
  return {
    name,
    ask(model, request) {
      const { prompt, maxTokens, stops = [] } = request;
      const body = { model, max_tokens: maxTokens, temperature: 0, stop: stops.slice(0, MOST_STOPS), ...sampling };
      return prompt.replyOpening === undefined
        ? { path: 'completions', body: { ...body, prompt: prompt.text } }
        : { path: 'chat/completions', body: { ...body, ...chat, messages: messagesOf(request) } };
    },
    reply: openAiReply,
  };
}

const WITHOUT_THINKING = { chat_template_kwargs: { enable_thinking: false } };

export const ANY_SERVER = openAiServer('OpenAI-compatible server');
export const LLAMA_CPP = openAiServer('llama.cpp', { repeat_penalty: 1 }, WITHOUT_THINKING);
/** By default it applies the penalty of the model's own config. */
export const VLLM = openAiServer(
  'vLLM',
  { repetition_penalty: 1 },
  { ...WITHOUT_THINKING, continue_final_message: true, add_generation_prompt: false },
);

/**
 * Through its own routes. Its OpenAI ones wrap plain text in the chat template, keep its repetition penalty, and drop
 * what does not fit its context without a word.
 */
export const OLLAMA: Server = {
  name: 'Ollama',
  ask(model, request) {
    const { prompt, maxTokens, stops = [] } = request;
    const options = { num_predict: maxTokens, temperature: 0, repeat_penalty: 1, presence_penalty: 0, stop: stops };
    const body = { model, options, stream: false, think: false, truncate: false, shift: false };
    return prompt.replyOpening === undefined
      ? { path: '../api/generate', body: { ...body, prompt: prompt.text, raw: true } }
      : { path: '../api/chat', body: { ...body, messages: messagesOf(request) } };
  },
  reply: z
    .object({
      done: z.literal(true),
      done_reason: z.string().optional(),
      response: z.string().optional(),
      message: message.optional(),
      prompt_eval_count: count,
      eval_count: count,
    })
    .transform((reply) => ({
      text: reply.response ?? reply.message?.content ?? '',
      finish: reply.done_reason,
      promptTokens: reply.prompt_eval_count,
      answerTokens: reply.eval_count,
    })),
};

/** By each server's usual port, since a page that is refused learns nothing else of it. */
export function originAdvice(endpoint: string, origin: string): string {
  const byPort: Record<string, string | undefined> = {
    11434: `start Ollama with OLLAMA_ORIGINS=${origin}`,
    8080: `start llama-server with --cors-origins ${origin}`,
    8000: `start vLLM with --allowed-origins '["${origin}"]'`,
  };
  return byPort[new URL(endpoint).port] ?? Object.values(byPort).join(', or ');
}
