export interface Progress {
  done: number;
  total: number;
  /** Spent running, without pauses. */
  seconds: number;
  itemsPerMinute?: number;
  secondsLeft?: number;
  /** What holds it up. */
  delay?: string;
}

/** How fast a run's items are being answered. */
export class Pace {
  /** Where the first results arrived. The wait for them is mostly the shared prefix, which is no guide to the rest. */
  private warm: { done: number; seconds: number } | undefined;

  /** With the seconds of earlier tries. */
  constructor(private seconds = 0) {}

  async timed<T>(step: Promise<T>): Promise<T> {
    const start = performance.now();
    return step.finally(() => this.add((performance.now() - start) / 1000));
  }

  add(seconds: number): void {
    this.seconds += seconds;
  }

  reached(done: number): void {
    if (done > 0) this.warm ??= { done, seconds: this.seconds };
  }

  progress(done: number, total: number): Progress {
    const { seconds } = this;
    const since = done === total ? { done: 0, seconds: 0 } : this.warm;
    if (!since || since.done === done || seconds === since.seconds) return { done, total, seconds };
    const perSecond = (done - since.done) / (seconds - since.seconds);
    return { done, total, seconds, itemsPerMinute: 60 * perSecond, secondsLeft: (total - done) / perSecond };
  }
}
