import { transfer } from 'comlink';
import { WorkerLink } from '../workers/worker-link';
import type { Curve, Observation, Position, Target } from './curve';
import type { ProbesApi } from './probes.worker';

/** The page's side of one run's probes. Activations move to their worker and stay there. */
export class ProbesClient {
  private readonly link = new WorkerLink<ProbesApi>(
    new Worker(new URL('./probes.worker.ts', import.meta.url), { type: 'module' }),
    'probe',
  );

  constructor(private readonly layers: number) {}

  add(observations: Observation[]): Promise<void> {
    const buffers = observations.flatMap(({ activations }) => Object.values(activations).map(({ buffer }) => buffer));
    return this.link.call((probes) => probes.add(transfer(observations, buffers)));
  }

  fit(position: Position, targets: readonly Target[]): Promise<Curve[]> {
    return this.link.call((probes) => probes.fit(this.layers, position, targets));
  }

  close(): void {
    this.link.close();
  }
}
