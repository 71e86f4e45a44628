import type { Page } from 'playwright-core';
import { launchChromium } from '../src/cli/browser';
import { APP_DIRECTORY } from '../src/cli/installed';
import type { ModelFolder } from '../src/cli/model-folder';
import { serveApp, servedFolder } from '../src/cli/server';
import { DEFAULT_HUB } from '../src/model/sources/model-id';
import type { ModelSource } from '../src/model/sources/source';

/** Opens the page in headless Chromium for as long as `use` takes. */
export async function withPage<T>(url: string, use: (page: Page) => Promise<T>): Promise<T> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(url);
    await page.waitForFunction(() => 'lengthwise' in window);
    return await use(page);
  } finally {
    await browser.close();
  }
}

export async function withApp<T>(use: (page: Page) => Promise<T>): Promise<T> {
  const server = await serveApp({ appDirectory: APP_DIRECTORY, port: 0, hub: DEFAULT_HUB, idle: true });
  return withPage(server.url, use).finally(() => server.close());
}

/** The same, with a model's folder for the page to load. */
export async function withModel<T>(folder: ModelFolder, use: (page: Page, source: ModelSource) => Promise<T>) {
  const server = await serveApp({ appDirectory: APP_DIRECTORY, port: 0, hub: DEFAULT_HUB, idle: true, folder });
  const source = servedFolder(folder, `${server.url}model/`);
  return withPage(server.url, (page) => use(page, source)).finally(() => server.close());
}
