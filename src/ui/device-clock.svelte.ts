import { SvelteMap } from 'svelte/reactivity';
import type { Experiment } from '../experiments/experiment';
import { workers } from './workers';

type Timed = Pick<Experiment, 'backend' | 'bits'>;

const keyOf = ({ backend, bits }: Timed) => `${backend} ${bits}`;

/** How fast this device is, timed once a visit for each backend and bit width. */
export class DeviceClock {
  /** Undefined where it cannot be timed. A run there says why. */
  private readonly speeds = new SvelteMap<string, number | undefined>();

  /** Multiply-adds a second. */
  speedOf(timed: Timed): number | undefined {
    return this.speeds.get(keyOf(timed));
  }

  hasTimed(timed: Timed): boolean {
    return this.speeds.has(keyOf(timed));
  }

  /** Returns a function that gives the timing up, as other work would spoil it. */
  time({ backend, bits }: Timed): (() => void) | undefined {
    const key = keyOf({ backend, bits });
    if (this.speeds.has(key)) return undefined;
    const engine = workers.openEngine();
    let isGivenUp = false;
    void engine
      .speed({ backend, bits })
      .catch(() => undefined)
      .then((speed) => {
        if (!isGivenUp) this.speeds.set(key, speed);
        engine.close();
      });
    return () => {
      isGivenUp = true;
      engine.close();
    };
  }
}
