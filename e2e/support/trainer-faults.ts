// A fast machine would finish a small training before a test could interrupt it, so the engine's worker is held back.
import { expect } from '@playwright/test';
import { patchEngineWorker } from './app';

/** From the next worker on, training takes a step every tenth of a second. */
export const slowTraining = (page) =>
  patchEngineWorker(page, () =>
    self.addEventListener('message', ({ data }) => {
      if (data.path?.[0] !== 'advance') return;
      data.argumentList[1].value = 0;
      for (const end = performance.now() + 100; performance.now() < end;);
    }),
  );

/** The next worker that is asked to train dies without a word, and those after it are sound. */
export const dieOnceInTraining = (page) =>
  patchEngineWorker(page, () =>
    self.addEventListener('message', (event) => {
      if (event.data.path?.[0] !== 'advance' || self.isSpared) return;
      event.stopImmediatePropagation();
      void caches.has('died').then((hasDied) => {
        if (!hasDied) return caches.open('died').then(() => self.close());
        self.isSpared = true;
        self.dispatchEvent(new MessageEvent('message', { data: event.data }));
      });
    }),
  );

export const expectDeath = async (page) => expect(await page.evaluate(() => caches.has('died'))).toBe(true);
