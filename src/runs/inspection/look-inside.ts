import type { Engine } from '../../inference/engine';
import type { Trace } from '../../inference/inspector';
import type { Completion, DecodeRequest } from '../../inference/request';
import type { Attention } from '../../model/attention-shares';
import type { Spelled } from '../../model/tokenizer';
import { messageOf } from '../../text/errors';
import { isInterruption } from '../../workers/interruption';
import type { Link } from '../../workers/link';
import type { Loan } from '../host';
import { PROBLEM_LIMITS } from './problem';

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

/** The answer and a first glimpse; or why the model cannot take the prompt, which does the engine no harm. */
export async function transcribe(
  engine: Link<Engine>,
  request: DecodeRequest,
  loan: Loan,
): Promise<{ transcript: Transcript; first: Glimpse } | string> {
  const spelled = await engine.spell(request).catch((error: unknown) => {
    if (isInterruption(error)) throw error;
    return messageOf(error);
  });
  if (typeof spelled === 'string') return spelled;
  const { length } = spelled.prompt.tokens;
  if (length > PROBLEM_LIMITS.tokens)
    return `The prompt has ${length} tokens, and this view takes ${PROBLEM_LIMITS.tokens}.`;
  await engine.reset();
  for (let requests = [{ ...request, gold: '' }]; !loan.isCancelled; requests = []) {
    const completion = (await engine.step(requests)).completions.at(0);
    if (!completion?.spelled) continue;
    const { prompt, answer } = completion.spelled;
    const transcript = {
      completion,
      tokens: [...prompt.tokens, ...answer.tokens],
      pieces: [...prompt.pieces, ...answer.pieces],
    };
    return { transcript, first: await glimpse(engine, transcript, length - 1) };
  }
  return 'It was stopped.';
}

export async function glimpse(engine: Link<Engine>, { tokens }: Spelled, position: number): Promise<Glimpse> {
  const lensToken = tokens.at(position + 1);
  let inspections = [
    { id: 'glimpse', tokens: tokens.slice(0, position + 1), captured: [position], lensToken, attends: true },
    // Reading the last token too keeps the whole text cached, so that the next glimpse is quick.
    { id: 'whole', tokens, captured: [tokens.length - 1] },
  ];
  // Another view may have stopped with items still in the engine.
  if (await engine.isUnfinished()) await engine.reset();
  const traces: Trace[] = [];
  for (; traces.length < 2; inspections = []) traces.push(...(await engine.step([], inspections)).traces);
  const { lens = [], attention = [] } = traces.find(({ id }) => id === 'glimpse') ?? {};
  return { position, lens, attention };
}
