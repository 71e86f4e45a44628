import { MAX_PROBE_ITEMS, TARGETS, type Curve, type Observation, type Position, type Target } from '../probes/curve';
import type { ProbesClient } from '../probes/probes-client';
import { LiveFits, type Fit } from './live-fits';

export type Probes = Pick<ProbesClient, 'add' | 'fit' | 'close'>;

/** Keeps the curve on show up to date as items arrive. The others are fitted when they are asked for. */
export class LiveCurves {
  private readonly fits: LiveFits;
  private shownAt: Position | undefined;

  constructor(
    private readonly probes: Probes,
    onChange: () => void,
  ) {
    this.fits = new LiveFits(onChange);
  }

  get error(): string | undefined {
    return this.fits.error;
  }

  curve(position: Position, target: Target): Curve | undefined {
    return this.fits.valueOf(this.fit(position, target));
  }

  add(observations: Observation[]): void {
    const taken = observations.filter(({ order }) => order < MAX_PROBE_ITEMS);
    if (taken.length === 0) return;
    this.probes.add(taken).catch((error: unknown) => this.fits.fail(error));
    this.fits.outdate();
  }

  show(position: Position, target: Target): void {
    this.shownAt = position;
    this.fits.want([this.fit(position, target)]);
  }

  /** All targets' curves on all items so far. */
  async complete(position: Position): Promise<Curve[]> {
    const curves = await Promise.all(TARGETS.map((target) => this.fits.complete(this.fit(position, target))));
    return curves.filter((curve) => curve !== undefined);
  }

  /** No more items will come: the curve on show is brought up to date at once, and then the others. */
  settle(): void {
    this.fits.settle();
    if (this.shownAt) void this.complete(this.shownAt);
  }

  unsettle(): void {
    this.fits.unsettle();
  }

  close(): void {
    this.fits.close();
    this.probes.close();
  }

  private fit(position: Position, target: Target): Fit<Curve> {
    return { key: `${position} ${target}`, compute: async () => (await this.probes.fit(position, [target]))[0] };
  }
}
