import { withPage } from '../src/cli/browser';
import { serveApp } from '../src/cli/server';
import { DEFAULT_HUB } from '../src/engine/sources/hub';

const VISITS = 5;
const POLL = { polling: 50, timeout: 60_000 };

/** Each is true from a moment of the first visit on. They run in the page. */
const MOMENTS = {
  'every cell and a curve': `(() => {
    const traces = [...document.querySelectorAll('[role=figure]')].flatMap((plot) => plot.data ?? []);
    const waiting = traces.find(({ name }) => name === 'waiting')?.z.flat().includes(0) ?? true;
    return !waiting && traces.some(({ name }) => name === 'Probe');
  })()`,
  'last item': `document.querySelector('[role=status]')?.textContent === 'Done'`,
};

/** Seconds from the start of navigation, each visit in a new browser with an empty cache. */
export async function measureFirstVisit(): Promise<void> {
  const server = await serveApp({ appDirectory: 'dist/app', port: 0, hub: DEFAULT_HUB });
  for (let visit = 0; visit < VISITS; visit++) {
    const times = await withPage(server.url, (page) =>
      Promise.all(
        Object.entries(MOMENTS).map(async ([name, test]) => {
          const time = await page.waitForFunction(`(${test}) && performance.now()`, undefined, POLL);
          return `${name}: ${(Number(await time.jsonValue()) / 1000).toFixed(1)} s`;
        }),
      ),
    );
    console.log(times.join(', '));
  }
  server.close();
}
