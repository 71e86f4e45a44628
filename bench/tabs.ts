import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { chromium, type Browser, type BrowserContext, type Page } from 'playwright-core';
import { launchOptions } from '../src/cli/browser';
import { sum } from '../src/stats/series';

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

async function processes(browser: Browser): Promise<{ id: number; type: string; cpuTime: number }[]> {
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
  await page.goto(url, { waitUntil: 'networkidle' });
  // Chromium does not say which process is whose, so the tab is kept busy and found by the time that it took.
  const before = new Map((await processes(browser)).map(({ id, cpuTime }) => [id, cpuTime]));
  await page.evaluate('for (const end = Date.now() + 500; Date.now() < end; );');
  const all = await processes(browser);
  const worked = ({ id, cpuTime }: (typeof all)[number]) => cpuTime - (before.get(id) ?? cpuTime);
  const [own] = all.filter(({ type }) => type === 'renderer').sort((a, b) => worked(b) - worked(a));

  const ids = [own, ...all.filter(({ type }) => countsGpu && type === 'GPU')].map(({ id }) => id);
  const total = (field: 'VmRSS' | 'VmHWM') => sum(ids.map((id) => residentBytes(id, field)));
  const idle = total('VmRSS');
  const resetPeak = () => {
    if (Number.isFinite(idle)) for (const id of ids) writeFileSync(`/proc/${id}/clear_refs`, '5');
  };
  resetPeak();
  return { page, memory: () => ({ now: total('VmRSS') - idle, peak: total('VmHWM') - idle }), resetPeak };
}
