import type { DecodeOptions } from '../../inference/decoder';
import type { Stepped } from '../../inference/engine';
import type { NativeEngine } from '../../inference/native-engine';
import type { NativeCompletion, DecodeRequest } from '../../inference/request';
import { sum } from '../../stats/series';
import type { Link } from '../../workers/link';

/** What answering some items cost. Prompt tokens are counted in full, whether or not they were shared. */
export interface Timing {
  items: number;
  seconds: number;
  secondsToFirst: number;
  promptTokens: number;
  promptSeconds: number;
  answerTokens: number;
  answerSeconds: number;
}

export interface Speed {
  itemsPerMinute: number;
  promptTokensPerSecond: number;
  answerTokensPerSecond: number;
  secondsToFirst: number;
}

export function speedOf(timing: Timing): Speed {
  return {
    itemsPerMinute: (60 * timing.items) / timing.seconds,
    promptTokensPerSecond: timing.promptTokens / timing.promptSeconds,
    answerTokensPerSecond: timing.answerTokens / timing.answerSeconds,
    secondsToFirst: timing.secondsToFirst,
  };
}

/** A step in which a prompt that is too long is an error. */
async function stepAll(engine: Link<NativeEngine>, requests: DecodeRequest[]): Promise<Stepped<NativeCompletion>> {
  const stepped = await engine.step(requests);
  if (stepped.tooLong.length > 0) throw new Error(stepped.tooLong[0].problem);
  return stepped;
}

/** Answers the requests from an empty cache. `onProgress` hears how many are done, and stops it by returning false. */
export async function timeRequests(
  engine: Link<NativeEngine>,
  requests: DecodeRequest[],
  { decoding, onProgress }: { decoding?: DecodeOptions; onProgress?: (done: number) => boolean } = {},
): Promise<{ timing: Timing; completions: NativeCompletion[] }> {
  await engine.reset(decoding);
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  const completions: NativeCompletion[] = [];
  let secondsToFirst: number | undefined;
  for (let added = requests; completions.length < requests.length; added = []) {
    completions.push(...(await stepAll(engine, added)).completions);
    if (completions.length > 0) secondsToFirst ??= elapsed();
    if (onProgress?.(completions.length) === false) break;
  }
  const seconds = elapsed();
  const { promptSeconds, answerSeconds } = await engine.effort();
  const timing = {
    items: requests.length,
    seconds,
    secondsToFirst: secondsToFirst ?? seconds,
    promptTokens: sum(completions.map(({ promptTokens }) => promptTokens)),
    promptSeconds,
    answerTokens: sum(completions.map(({ tokens }) => tokens.length)),
    answerSeconds,
  };
  return { timing, completions };
}
