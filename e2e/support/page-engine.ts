import type { Page } from 'playwright-core';
import type { ModelRequest } from '../../src/inference/engine';
import type { Inspection, Trace } from '../../src/inference/inspector';
import type { Completion, DecodeRequest } from '../../src/inference/request';
import type { Answered } from './reference';

/** Answers the requests, and then makes the inspections, with the page's own engine worker. */
export async function completeInPage(
  page: Page,
  model: ModelRequest,
  requests: DecodeRequest[],
  inspections: Inspection[] = [],
) {
  await page.waitForFunction(() => 'lengthwise' in window);
  return page.evaluate(
    async ({ model, requests, inspections }) => {
      const engine = window.lengthwise.openEngine();
      try {
        await engine.prepare(model);
        const info = await engine.load(() => undefined);
        const answers: Answered[] = (await window.lengthwise.timeRequests(engine, requests)).completions;
        const traces: Trace[] = [];
        for (let added = inspections; traces.length < inspections.length; added = []) {
          traces.push(...(await engine.step([], added)).traces);
        }
        return { info, answers, traces };
      } finally {
        engine.close();
      }
    },
    { model, requests, inspections },
  );
}

/** The same on transformers.js, with the seconds that the answers took. */
export async function completeOnOnnx(page: Page, model: ModelRequest, requests: DecodeRequest[]) {
  await page.waitForFunction(() => 'lengthwise' in window);
  return page.evaluate(
    async ({ model, requests }) => {
      const engine = window.lengthwise.openEngine('transformers.js');
      try {
        await engine.prepare(model);
        const info = await engine.load(() => undefined);
        const start = performance.now();
        const answers: Completion[] = [];
        for (let added = requests; answers.length < requests.length; added = []) {
          const { completions, tooLong } = await engine.step(added);
          if (tooLong.length > 0) throw new Error(tooLong[0].problem);
          answers.push(...completions);
        }
        return { info, answers, seconds: (performance.now() - start) / 1000 };
      } finally {
        engine.close();
      }
    },
    { model, requests },
  );
}
