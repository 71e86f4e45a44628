import { wrap, type Remote } from 'comlink';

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
    worker.addEventListener('error', ({ message }) => {
      this.fail(`The ${name} worker stopped (${message || 'its script did not load'}). Run again, or reload the page.`);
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
    this.fail(`The ${this.name} worker was closed.`);
  }

  private fail(message: string): void {
    const failure = (this.failure ??= new Error(message));
    for (const reject of this.waiting) reject(failure);
    this.waiting.clear();
  }
}
