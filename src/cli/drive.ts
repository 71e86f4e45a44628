import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { DriverStatus } from '../runs/page-settings';
import { withPage } from './browser';
import { INTERRUPTED } from './errors';
import type { Served } from './find-model';
import { hubEndpoint } from './hub-cache';
import type { ProgressLine } from './progress';
import { serveApp } from './server';

const POLL_MS = 250;

/** Serves the app, and opens it headless for as long as `use` takes. */
export async function withApp<T>(appDirectory: string, served: Served, use: (page: Page) => Promise<T>): Promise<T> {
  const server = await serveApp({ appDirectory, port: 0, hub: hubEndpoint(), idle: true, ...served });
  return withPage(server.url, use).finally(() => server.close());
}

export interface PageWork {
  ended: Promise<void>;
  status(): Promise<DriverStatus>;
  stop(): Promise<void>;
}

/** Shows the progress of work in the page, stops it on Ctrl-C, and returns how it ended. */
export async function follow(work: PageWork, progress: ProgressLine): Promise<DriverStatus> {
  const interrupt = () => {
    process.exitCode = INTERRUPTED;
    work.stop().catch(() => undefined);
  };
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);

  const ended = work.ended.then(() => true);
  const announced = new Set<string>();
  for (let hasEnded = false; !hasEnded;) {
    hasEnded = await Promise.race([ended, sleep(POLL_MS, false)]);
    const { line, backend, warnings = [] } = await work.status();
    for (const note of [backend ?? [], warnings.map((warning) => `Warning: ${warning}`)].flat()) {
      if (!announced.has(note)) progress.note(note);
      announced.add(note);
    }
    if (!hasEnded) progress.update(line);
  }
  return work.status();
}
