import { MAX_PROBE_ITEMS, TARGETS, type Curve, type Observation, type Position, type Target } from '../probes/curve';
import type { ProbesClient } from '../probes/probes-client';
import { messageOf } from '../text/errors';

export type Probes = Pick<ProbesClient, 'add' | 'fit' | 'close'>;

/** Probes share cores with the engine, so after a fit they rest this many times as long as it took. */
const REST_FACTOR = 4;
const MIN_REST_MS = 400;
const RETRY_MS = 100;

/** Keeps the curve on show up to date as items arrive. The others are fitted when they are asked for. */
export class LiveCurves {
  error: string | undefined;
  private readonly curves = new Map<string, Curve>();
  private shown: { position: Position; target: Target } | undefined;
  private count = 0;
  private state: 'idle' | 'fitting' | 'resting' | 'closed' = 'idle';
  private lastFit = Promise.resolve();
  private restTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly probes: Probes,
    private readonly onChange: () => void,
  ) {}

  curve(position: Position, target: Target): Curve | undefined {
    return this.curves.get(`${position} ${target}`);
  }

  add(observations: Observation[]): void {
    const taken = observations.slice(0, MAX_PROBE_ITEMS - this.count);
    if (taken.length === 0) return;
    this.count += taken.length;
    this.probes.add(taken).catch((error: unknown) => this.report(error));
    void this.refit();
  }

  show(position: Position, target: Target): void {
    this.shown = { position, target };
    this.wake();
  }

  /** All targets' curves on all items so far. */
  async complete(position: Position): Promise<Curve[]> {
    await this.fit(position, TARGETS);
    return TARGETS.flatMap((target) => this.curve(position, target) ?? []);
  }

  /** No more items will come: the curve on show is brought up to date at once, and then the others. */
  settle(): void {
    this.wake();
    if (this.shown) void this.complete(this.shown.position);
  }

  close(): void {
    this.state = 'closed';
    clearTimeout(this.restTimer);
    this.probes.close();
  }

  private wake(): void {
    clearTimeout(this.restTimer);
    if (this.state === 'resting') this.state = 'idle';
    void this.refit();
  }

  private async refit(): Promise<void> {
    const { shown } = this;
    if (this.state !== 'idle' || !shown || this.error || this.isFresh(shown.position, shown.target)) return;
    this.state = 'fitting';
    const start = performance.now();
    await this.fit(shown.position, [shown.target]);
    // With too few items nothing was fitted, and the time was that of the worker's start.
    const wasFitted = !this.curve(shown.position, shown.target)?.missing;
    const restMs = wasFitted ? Math.max(MIN_REST_MS, REST_FACTOR * (performance.now() - start)) : RETRY_MS;
    this.rest(this.shown === shown ? restMs : 0);
  }

  private rest(milliseconds: number): void {
    if (this.state === 'closed') return;
    this.state = 'resting';
    this.restTimer = setTimeout(() => this.wake(), milliseconds);
  }

  /** One fit at a time, so that each can skip what the last has done. */
  private fit(position: Position, targets: readonly Target[]): Promise<void> {
    return (this.lastFit = this.lastFit.then(() => this.fitStale(position, targets)));
  }

  private async fitStale(position: Position, targets: readonly Target[]): Promise<void> {
    const stale = targets.filter((target) => !this.isFresh(position, target));
    if (stale.length === 0) return;
    try {
      for (const curve of await this.probes.fit(position, stale)) this.curves.set(`${position} ${curve.target}`, curve);
      this.onChange();
    } catch (error) {
      this.report(error);
    }
  }

  private isFresh(position: Position, target: Target): boolean {
    return this.curve(position, target)?.n === this.count;
  }

  private report(error: unknown): void {
    if (this.state === 'closed') return;
    this.error = messageOf(error);
    this.onChange();
  }
}
