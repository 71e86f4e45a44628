import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { chromium, type Browser, type BrowserContext, type Page } from 'playwright-core';
import { launchOptions } from '../src/cli/browser';
import { sum } from '../src/stats/series';

const MARKER_BYTES = 2 ** 27;

export interface Tab {
  page: Page;
  /** The resident memory of the tab's process above what it held when idle, in bytes. It is NaN except on Linux. */
  memory(): { now: number; peak: number };
  resetPeak(): void;
}

export function launch(...args: string[]): Promise<Browser> {
  const options = launchOptions();
  return chromium.launch({ ...options, args: [...(options.args ?? []), ...args] });
}

async function processes(browser: Browser): Promise<{ id: number; type: string }[]> {
  const session = await browser.newBrowserCDPSession();
  return (await session.send('SystemInfo.getProcessInfo')).processInfo;
}

export function residentBytes(id: number, field: 'VmRSS' | 'VmHWM'): number {
  const path = `/proc/${id}/status`;
  return existsSync(path)
    ? 1024 * Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(path, 'utf8'))?.[1])
    : NaN;
}

/** With `countsGpu`, the GPU's process counts as part of the tab. */
export async function openTab(context: BrowserContext, url: string, countsGpu = false): Promise<Tab> {
  const browser = context.browser();
  if (!browser) throw new Error('The browser has closed.');
  const page = await context.newPage();
  await page.goto(url);
  // A page that is still loading would blur the memory's marker. A worker's request may never be seen to end.
  await page.waitForLoadState('networkidle', { timeout: 5000 }).catch(() => undefined);
  // Chromium does not say which process is whose, so the tab's is found by the memory that it takes when told to.
  const all = await processes(browser);
  const before = new Map(all.map(({ id }) => [id, residentBytes(id, 'VmRSS')]));
  await page.evaluate(`void (window.marker = new Uint8Array(${MARKER_BYTES}).fill(1))`);
  const own = all.find(({ id }) => residentBytes(id, 'VmRSS') - (before.get(id) ?? NaN) > 0.8 * MARKER_BYTES);
  await page.evaluate('void marker.buffer.transfer(0)');
  await (await context.newCDPSession(page)).send('HeapProfiler.collectGarbage');

  const ids = [own ?? { id: NaN }, ...all.filter(({ type }) => countsGpu && type === 'GPU')].map(({ id }) => id);
  const total = (field: 'VmRSS' | 'VmHWM') => sum(ids.map((id) => residentBytes(id, field)));
  const idle = total('VmRSS');
  const resetPeak = () => {
    if (Number.isFinite(idle)) for (const id of ids) writeFileSync(`/proc/${id}/clear_refs`, '5');
  };
  resetPeak();
  return { page, memory: () => ({ now: total('VmRSS') - idle, peak: total('VmHWM') - idle }), resetPeak };
}
