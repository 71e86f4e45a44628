import type { Tuning } from '../../inference/decoder';
import type { Completion, DecodeRequest } from '../../inference/request';
import type { EngineClient } from '../../inference/engine-client';
import { sum } from '../../stats/series';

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

/** Answers the requests from an empty cache. `onProgress` hears how many are done, and may throw to stop. */
export async function timeRequests(
  engine: Pick<EngineClient, 'reset' | 'step' | 'effort'>,
  requests: DecodeRequest[],
  { tuning, onProgress }: { tuning?: Tuning; onProgress?: (done: number) => void } = {},
): Promise<{ timing: Timing; completions: Completion[] }> {
  await engine.reset(tuning);
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  const completions: Completion[] = [];
  let secondsToFirst: number | undefined;
  for (let added = requests; completions.length < requests.length; added = []) {
    completions.push(...(await engine.step(added)));
    if (completions.length > 0) secondsToFirst ??= elapsed();
    onProgress?.(completions.length);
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
