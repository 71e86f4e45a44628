import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { launchOptions } from '../src/cli/browser';
import { serveApp } from '../src/cli/server';
import { DEFAULT_HUB } from '../src/model/sources/hub';

const VISITS = 5;
/** A visitor's browser is already running. */
const BROWSER_START_MS = 2000;
const POLL = { polling: 50, timeout: 60_000 };

/** Each is true from a moment of the first visit on. They run in the page. */
const MOMENTS = {
  'every cell and a curve': `(() => {
    const traces = [...document.querySelectorAll('[role=figure]')].flatMap((plot) => plot.data ?? []);
    const waiting = traces.find(({ name }) => name === 'waiting')?.z.flat().includes(0) ?? true;
    return !waiting && traces.some(({ name }) => name === 'Probe');
  })()`,
  'last item': `document.querySelector('[aria-label=Progress] [role=status]')?.textContent === 'Done'`,
};

/** Seconds from the start of navigation, each visit in a new browser with an empty cache. */
export async function measureFirstVisit(): Promise<void> {
  const server = await serveApp({ appDirectory: 'dist/app', port: 0, hub: DEFAULT_HUB });
  for (let visit = 0; visit < VISITS; visit++) {
    const browser = await chromium.launch(launchOptions());
    // Playwright polls by eval, which the page's policy forbids.
    const page = await browser.newPage({ bypassCSP: true });
    await sleep(BROWSER_START_MS);
    await page.goto(server.url, { waitUntil: 'commit' });
    const times = [];
    for (const [name, test] of Object.entries(MOMENTS)) {
      const time = await page.waitForFunction(`(${test}) && performance.now()`, undefined, POLL);
      times.push(`${name}: ${(Number(await time.jsonValue()) / 1000).toFixed(1)} s`);
    }
    await browser.close();
    console.log(times.join(', '));
  }
  server.close();
}
