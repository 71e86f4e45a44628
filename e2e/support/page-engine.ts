import type { Page } from 'playwright-core';
import type { ModelRequest } from '../../src/inference/engine';
import type { Inspection, Trace } from '../../src/inference/inspector';
import type { DecodeRequest } from '../../src/inference/request';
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
