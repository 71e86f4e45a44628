import type { Trace } from '../../inference/inspector';
import type { Completion, DecodeRequest } from '../../inference/request';
import type { EngineClient } from '../../inference/engine-client';
import type { Spelled } from '../../model/tokenizer';
import type { Attention } from '../../model/network';
import { PROBLEM_LIMITS } from './problem';

type Engine = Pick<EngineClient, 'reset' | 'examine' | 'encode'>;

/** The tokens are the prompt's and then the answer's. */
export interface Transcript extends Spelled {
  completion: Completion;
}

/** The model at one token, as it works out the next. */
export interface Glimpse {
  position: number;
  /** It follows the token that came next. */
  lens: Trace['lens'];
  attention: Attention;
}

/** Throws, with no harm to the engine, if the model cannot take it. */
export async function spellPrompt(engine: Engine, request: DecodeRequest): Promise<Spelled> {
  const [encoded] = await engine.encode([{ request, gold: '' }]);
  if ('problem' in encoded) throw new Error(encoded.problem);
  const { length } = encoded.prompt.tokens;
  if (length > PROBLEM_LIMITS.tokens)
    throw new Error(`The prompt has ${length} tokens, and this view takes ${PROBLEM_LIMITS.tokens}.`);
  return encoded.prompt;
}

export async function transcribe(engine: Engine, request: DecodeRequest, prompt: Spelled): Promise<Transcript> {
  await engine.reset();
  for (let requests = [request]; ; requests = []) {
    const completion = (await engine.examine(requests, [])).completions.at(0);
    if (completion)
      return {
        completion,
        tokens: [...prompt.tokens, ...completion.tokens],
        pieces: [...prompt.pieces, ...completion.pieces],
      };
  }
}

export async function glimpse(engine: Engine, { tokens }: Spelled, position: number): Promise<Glimpse> {
  const lensToken = tokens.at(position + 1);
  let inspections = [
    { id: 'glimpse', tokens: tokens.slice(0, position + 1), captured: [position], lensToken, attends: true },
    // Reading the last token too keeps the whole text cached, so that the next glimpse is quick.
    { id: 'whole', tokens, captured: [tokens.length - 1] },
  ];
  const traces: Trace[] = [];
  for (; traces.length < 2; inspections = []) traces.push(...(await engine.examine([], inspections)).traces);
  const { lens = [], attention } = traces.find(({ id }) => id === 'glimpse') ?? {};
  if (!attention) throw new Error('Attention can be read on the WASM backend alone.');
  return { position, lens, attention };
}
