import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser, LaunchOptions, Page } from 'playwright-core';
import { InputError } from './errors';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
/** Without these, headless Chromium on Linux uses no GPU. */
const LINUX_GPU_FLAGS = ['--enable-gpu', '--use-angle=vulkan'];
/** A server's driver may need these too. With some drivers, such as Mesa's on a machine with no GPU, they hang it. */
const VULKAN_FLAGS = ['--enable-features=Vulkan', '--disable-vulkan-surface'];
const GPU_DEVICES = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'];

export const NO_CHROMIUM =
  'Chromium was not found. Put it on PATH, set LENGTHWISE_CHROMIUM, or run "npx playwright-core install chromium".';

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

/** The sets of flags that may reach this machine's GPU, likeliest first. */
export function gpuFlagSets(platform = process.platform, hasDevice = GPU_DEVICES.some(existsSync)): string[][] {
  if (platform !== 'linux') return [[]];
  return hasDevice ? [[...LINUX_GPU_FLAGS, ...VULKAN_FLAGS], LINUX_GPU_FLAGS] : [LINUX_GPU_FLAGS];
}

export async function launchChromium(flags = gpuFlagSets()[0]): Promise<Browser> {
  if (!(await hasChromium())) throw new InputError(NO_CHROMIUM);
  const { chromium } = await import('playwright-core');
  const { args = [], ...options } = launchOptions();
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  return chromium.launch({ ...options, ...signals, args: [...args, ...flags] });
}

export async function openPage(browser: Browser, url: string): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(url);
  await page.waitForFunction(() => 'lengthwise' in window);
  return page;
}
