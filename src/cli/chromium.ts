// Node has no WebGPU and no transformers.js, so a command borrows the page's engine from a headless Chromium. Its loop stays in Node.
import { setTimeout } from 'node:timers/promises';
import type { Browser } from 'playwright-core';
import type { GpuAdapter } from '../compute/gpu/adapter';
import type { EngineName } from '../inference/backends/backend';
import type { Engine } from '../inference/engine';
import { Interruption } from '../workers/interruption';
import { linkOver, type Link, type Methods } from '../workers/link';
import { gpuFlagSets, launchChromium, openPage } from './browser';
import type { Served } from './find-model';
import { hubEndpoint } from './hub-cache';
import { APP_DIRECTORY } from './installed';
import { serveApp, type AppServer } from './server';

const ADAPTER_PATIENCE_MS = 15_000;

type Reply = { value?: unknown; error?: { name: string; message: string } };

declare const window: Window & { borrowed: Methods; tell(...given: unknown[]): void };

export class Chromium {
  private browser: Promise<Browser> | undefined;

  private constructor(readonly server: AppServer) {}

  static async serving(served: Served): Promise<Chromium> {
    return new Chromium(
      await serveApp({ appDirectory: APP_DIRECTORY, port: 0, hub: hubEndpoint(), idle: true, ...served }),
    );
  }

  async findAdapter(): Promise<GpuAdapter | string> {
    const page = await this.newPage();
    return page.evaluate(() => window.lengthwise.findAdapter()).finally(() => page.close());
  }

  /** Each has a tab of its own. If that crashes, its calls fail as an interruption, and the next gets a new one. */
  openEngine(name: EngineName): Link<Engine> {
    let listener: ((...given: unknown[]) => unknown) | undefined;
    const opened = this.newPage().then(async (page) => {
      await page.exposeFunction('tell', (...given: unknown[]) => listener?.(...given));
      await page.evaluate(
        (wanted) => void (window.borrowed = window.lengthwise.openEngine(wanted) as unknown as Methods),
        name,
      );
      return page;
    });
    const call = async (method: string, given: unknown[]) => {
      const place = given.findIndex((value) => typeof value === 'function');
      if (place >= 0) listener = given[place] as typeof listener;
      const sent = { method, place, given: place < 0 ? given : given.with(place, undefined) };
      const { value, error } = await (
        await opened
      )
        .evaluate(
          ({ method, place, given }): Promise<Reply> =>
            (
              window.borrowed[method](
                ...(place < 0 ? given : given.with(place, window.tell.bind(window))),
              ) as Promise<unknown>
            ).then(
              (value) => ({ value }),
              (error: unknown) => ({ error: { name: (error as Error).name, message: (error as Error).message } }),
            ),
          sent,
        )
        .catch((cause: unknown) => {
          throw new Interruption('Chromium stopped in the middle of the work. The same command goes on from there.', {
            cause,
          });
        });
      if (error) throw Object.assign(new Error(), error);
      return value;
    };
    const end = () => opened.then((page) => page.close()).catch(() => undefined);
    return linkOver<Engine>('tab', call, end).link;
  }

  async close(): Promise<void> {
    await this.browser?.then((browser) => browser.close()).catch(() => undefined);
    this.server.close();
  }

  private async newPage() {
    if ((await this.browser)?.isConnected() === false) this.browser = undefined;
    return openPage(await (this.browser ??= this.launch()), this.server.url);
  }

  /** With the first flags under which WebGPU answers. */
  private async launch(): Promise<Browser> {
    const sets = gpuFlagSets();
    for (const flags of sets.slice(0, -1)) {
      const browser = await launchChromium(flags);
      const asked = openPage(browser, this.server.url).then((page) =>
        page.evaluate(() => window.lengthwise.findAdapter()).finally(() => page.close()),
      );
      const adapter = await Promise.race([asked.catch(() => ''), setTimeout(ADAPTER_PATIENCE_MS, '', { ref: false })]);
      if (typeof adapter !== 'string') return browser;
      void browser.close().catch(() => undefined);
    }
    return launchChromium(sets.at(-1));
  }
}
