import { messageOf } from '../text/errors';

/** Something to compute from the items so far. Fits with one key are the same. */
export interface Fit<T> {
  key: string;
  compute(): Promise<T>;
}

/** Probes share cores with the engine, so after a fit they rest this many times as long as it took. */
const REST_FACTOR = 4;
const MIN_REST_MS = 200;

/** Keeps the fits on show up to date as items arrive, one at a time and the stalest first. */
export class LiveFits {
  error: string | undefined;
  private readonly fitted = new Map<string, { value: unknown; version: number }>();
  private wanted: Fit<unknown>[] = [];
  private version = 0;
  private isSettled = false;
  private state: 'idle' | 'fitting' | 'resting' | 'closed' = 'idle';
  private lastFit: Promise<unknown> = Promise.resolve();
  private restTimer: ReturnType<typeof setTimeout> | undefined;
  private hasFitted = false;

  constructor(private readonly onChange: () => void) {}

  /** The latest, which may be of fewer items than there now are. */
  valueOf<T>({ key }: Fit<T>): T | undefined {
    return this.fitted.get(key)?.value as T | undefined;
  }

  isFresh(fit: Fit<unknown>): boolean {
    return this.versionOf(fit) === this.version;
  }

  /** A value that was fitted elsewhere. */
  restore<T>({ key }: Fit<T>, value: T | undefined): void {
    if (value) this.fitted.set(key, { value, version: this.version });
  }

  /** More items have come. */
  outdate(): void {
    this.version++;
    void this.refit();
  }

  /** Replaces the fits on show. One that is new to it does not wait for a rest to end. */
  want(fits: Fit<unknown>[]): void {
    const isNew = fits.some(({ key }) => !this.wanted.some((known) => known.key === key));
    this.wanted = fits;
    if (isNew) this.wake();
  }

  /** No more items will come, so there is no need to rest. */
  settle(): void {
    this.isSettled = true;
    this.wake();
  }

  unsettle(): void {
    this.isSettled = false;
  }

  /** The fit on all items so far. Undefined if it failed. */
  complete<T>(fit: Fit<T>): Promise<T | undefined> {
    const done = this.lastFit.then(async () => {
      const { version } = this;
      if (this.isFresh(fit)) return this.valueOf(fit);
      try {
        this.fitted.set(fit.key, { value: await fit.compute(), version });
        this.onChange();
        return this.valueOf(fit);
      } catch (error) {
        this.fail(error);
        return undefined;
      }
    });
    this.lastFit = done;
    return done;
  }

  fail(error: unknown): void {
    if (this.state === 'closed') return;
    this.error = messageOf(error);
    this.onChange();
  }

  close(): void {
    this.state = 'closed';
    clearTimeout(this.restTimer);
  }

  private versionOf({ key }: Fit<unknown>): number {
    return this.fitted.get(key)?.version ?? -1;
  }

  private stalest(): Fit<unknown> | undefined {
    const stale = this.wanted.filter((fit) => !this.isFresh(fit));
    return stale.sort((a, b) => this.versionOf(a) - this.versionOf(b)).at(0);
  }

  private wake(): void {
    clearTimeout(this.restTimer);
    if (this.state === 'resting') this.state = 'idle';
    void this.refit();
  }

  private async refit(): Promise<void> {
    const fit = this.stalest();
    if (this.state !== 'idle' || !fit || this.error || this.version === 0) return;
    this.state = 'fitting';
    const start = performance.now();
    await this.complete(fit);
    // The first fit's time is that of the worker's start.
    const busyMs = this.hasFitted ? performance.now() - start : 0;
    this.hasFitted = true;
    const isAwaited = this.isSettled || this.wanted.some((next) => this.versionOf(next) < 0);
    this.rest(isAwaited ? 0 : Math.max(MIN_REST_MS, REST_FACTOR * busyMs));
  }

  private rest(milliseconds: number): void {
    if (this.state === 'closed') return;
    this.state = 'resting';
    this.restTimer = setTimeout(() => this.wake(), milliseconds);
  }
}
