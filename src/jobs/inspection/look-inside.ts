import type { Edit } from '../../inference/edits';
import type { NativeEngine } from '../../inference/native-engine';
import type { Trace } from '../../inference/inspector';
import type { NativeCompletion, DecodeRequest } from '../../inference/request';
import type { Attention } from '../../model/attention-shares';
import type { Spelled } from '../../model/tokenizer';
import { integers, sharedStart } from '../../stats/series';
import { messageOf } from '../../text/errors';
import { isInterruption } from '../../workers/interruption';
import type { Link } from '../../workers/link';
import { traced, type Reader } from '../why/passages';
import { PROBLEM_LIMITS } from './problem';

/** The tokens are the prompt's and then the answer's. */
export interface Transcript extends Spelled {
  completion: NativeCompletion;
  edits?: Edit[];
}

/** The model at one token, as it works out the next. */
export interface Glimpse {
  position: number;
  /** It follows the token that came next. */
  lens: Trace['lens'];
  attention: Attention;
}

/** The answer; or why the model cannot take the prompt, which does the engine no harm. */
export async function transcribe(
  { engine, isCancelled }: Reader,
  request: DecodeRequest,
): Promise<Transcript | string> {
  const spelled = await engine.spell(request).catch((error: unknown) => {
    if (isInterruption(error)) throw error;
    return messageOf(error);
  });
  if (typeof spelled === 'string') return spelled;
  const { length } = spelled.prompt.tokens;
  if (length > PROBLEM_LIMITS.tokens)
    return `The prompt has ${length} tokens, and this view takes ${PROBLEM_LIMITS.tokens}.`;
  await engine.reset();
  for (let requests = [{ gold: '', ...request }]; !isCancelled?.(); requests = []) {
    const completion = (await engine.step(requests)).completions.at(0);
    if (!completion?.spelled) continue;
    const { prompt, answer } = completion.spelled;
    const tokens = [...prompt.tokens, ...answer.tokens];
    const pieces = [...prompt.pieces, ...answer.pieces];
    return { completion, edits: request.edits, tokens, pieces };
  }
  return 'It was stopped.';
}

/** The position of the first token that parts from the right response, or of the one that ends it too soon. */
export function firstWrongToken({ completion: { promptTokens }, pieces }: Transcript, right: string): number {
  const written = pieces.slice(promptTokens);
  const text = written.join('');
  const agreed = text.length - text.trimStart().length + sharedStart(text.trimStart(), right);
  let end = 0;
  const place = written.findIndex(({ length }) => (end += length) > agreed);
  return place < 0 ? pieces.length - 1 : promptTokens + place;
}

export async function glimpse(
  engine: Link<NativeEngine>,
  { tokens, edits, completion }: Transcript,
  position: number,
): Promise<Glimpse> {
  const lensToken = tokens.at(position + 1);
  const edited = { edits, promptTokens: completion.promptTokens };
  let inspections = [
    { id: 'glimpse', tokens: tokens.slice(0, position + 1), attending: [position], lensToken, ...edited },
    // Reading the last token too keeps the whole text cached, so that the next glimpse is quick.
    { id: 'whole', tokens, captured: [tokens.length - 1], ...edited },
  ];
  // Another view may have stopped with items still in the engine.
  if (await engine.isUnfinished()) await engine.reset();
  const traces: Trace[] = [];
  for (; traces.length < 2; inspections = []) traces.push(...(await engine.step([], inspections)).traces);
  const { lens = [], attention = [] } = traces.find(({ id }) => id === 'glimpse') ?? {};
  return { position, lens, attention: attention[0] };
}

const MOST_WRITTEN = 64;

/** For each token of the answer, the attention with which it was written. */
export async function attentionAlong(
  reader: Reader,
  { tokens, edits, completion: { promptTokens } }: Transcript,
): Promise<Attention[]> {
  const attending = integers(promptTokens - 1, Math.max(promptTokens - 1, tokens.length - 2)).slice(0, MOST_WRITTEN);
  return (await traced(reader, [{ tokens, edits, promptTokens, attending }]))[0].attention;
}
