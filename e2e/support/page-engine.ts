import type { Page } from 'playwright-core';
import type { DecodeRequest } from '../../src/engine/decoding/request';
import type { ModelRequest } from '../../src/engine/engine';
import type {} from '../../src/experiment/host';
import type { Answered } from './reference';

/** Answers the requests with the page's own engine worker. */
export async function completeInPage(page: Page, model: ModelRequest, requests: DecodeRequest[]) {
  await page.waitForFunction(() => 'lengthwise' in window);
  return page.evaluate(
    async ({ model, requests }) => {
      const engine = window.lengthwise.openEngine();
      try {
        await engine.prepare(model);
        const info = await engine.load(() => undefined);
        const answers: Answered[] = await engine.step(requests);
        while (answers.length < requests.length) answers.push(...(await engine.step([])));
        return { info, answers };
      } finally {
        await engine.close();
      }
    },
    { model, requests },
  );
}
