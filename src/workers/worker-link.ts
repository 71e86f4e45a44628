import { wrap, type Remote } from 'comlink';
import { Interruption } from './interruption';
import { whenFreed } from './locks';

/** Calls into a worker. Where Comlink alone would wait for ever, calls reject if the worker fails or is closed. */
export class WorkerLink<Api> {
  private readonly remote: Remote<Api>;
  private readonly waiting = new Set<(error: Error) => void>();
  private failure: Error | undefined;

  constructor(
    private readonly worker: Worker,
    private readonly name: string,
  ) {
    this.remote = wrap<Api>(worker);
    const stopped = (cause: string) =>
      this.fail(new Interruption(`The ${name} worker stopped (${cause}). Try again, or reload the page.`));
    worker.addEventListener('error', ({ message }) => stopped(message || 'its script did not load'));
    worker.addEventListener('message', ({ data }: MessageEvent<{ lifeline?: string }>) => {
      if (data.lifeline) whenFreed(data.lifeline, () => stopped('it ended without a word'));
    });
  }

  call<T>(use: (remote: Remote<Api>) => Promise<T>): Promise<T> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise<T>((resolve, reject) => {
      this.waiting.add(reject);
      void use(this.remote)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  close(): void {
    this.worker.terminate();
    this.fail(new Error(`The ${this.name} worker was closed.`));
  }

  private fail(error: Error): void {
    const failure = (this.failure ??= error);
    for (const reject of this.waiting) reject(failure);
    this.waiting.clear();
  }
}
