import type { Page } from 'playwright-core';
import type { Tuning } from '../src/engine/decoding/decoder';
import type { DecodeRequest } from '../src/engine/decoding/request';
import type { ModelRequest } from '../src/engine/engine';
import type { EngineClient } from '../src/engine/engine-client';
import type { Timing } from '../src/experiment/speed';

/** The page holds its engine between calls. */
declare const window: Window & { engine: EngineClient };

export function loadOurs(page: Page, request: ModelRequest) {
  return page.evaluate(async (model) => {
    window.engine = window.lengthwise.openEngine();
    await window.engine.prepare(model);
    return window.engine.load(() => undefined);
  }, request);
}

export interface OurAnswers {
  timing: Timing;
  answers: { prompt: string; promptTokens: number; text: string; tokens: number[]; logProbabilities: number[] }[];
}

/** The answers come in the requests' order. */
export function answerOurs(page: Page, requests: DecodeRequest[], tuning?: Tuning): Promise<OurAnswers> {
  return page.evaluate(
    async ({ requests, tuning }) => {
      const { timing, completions } = await window.lengthwise.timeRequests(window.engine, requests, { tuning });
      const answers = requests.flatMap(({ id }) => completions.filter((completion) => completion.id === id));
      return { timing, answers: answers.map((answer) => ({ ...answer, activations: undefined })) };
    },
    { requests, tuning },
  );
}
