import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser, LaunchOptions, Page } from 'playwright-core';
import { InputError } from './errors';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];

/** `LENGTHWISE_CHROMIUM`, else one on PATH. Undefined leaves it to Playwright's own. */
export function findChromium(): string | undefined {
  const { LENGTHWISE_CHROMIUM: chosen, PATH = '' } = process.env;
  if (chosen && !existsSync(chosen)) throw new InputError(`LENGTHWISE_CHROMIUM names ${chosen}, which is not there.`);
  return (
    chosen || PROGRAMS.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync)
  );
}

export function launchOptions(): LaunchOptions {
  const executablePath = findChromium();
  return {
    // Playwright's default is a stripped headless build, and this channel is the whole browser.
    ...(executablePath ? { executablePath } : { channel: 'chromium' }),
    // The page only ever talks to loopback: downloads are made for it.
    args: ['--enable-unsafe-webgpu', '--no-proxy-server', '--disable-quic'],
  };
}

export async function hasChromium(): Promise<boolean> {
  return findChromium() !== undefined || existsSync((await import('playwright-core')).chromium.executablePath());
}

export async function launchChromium(): Promise<Browser> {
  if (!(await hasChromium())) {
    throw new InputError(
      'Chromium was not found. Put it on PATH, set LENGTHWISE_CHROMIUM, or run "npx playwright-core install chromium".',
    );
  }
  const { chromium } = await import('playwright-core');
  return chromium.launch({ ...launchOptions(), handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false });
}

export async function openPage(browser: Browser, url: string): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(url);
  await page.waitForFunction(() => 'lengthwise' in window);
  return page;
}
