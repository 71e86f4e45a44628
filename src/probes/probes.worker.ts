import { serve } from '../workers/serve';
import type { Observation, Position, Target } from './curve';
import { fitCurves } from './fit-curves';

/** By order, so that one that is sent again counts once. */
const observations = new Map<number, Observation>();

const probes = {
  add(added: Observation[]): void {
    for (const observation of added) observations.set(observation.order, observation);
  },
  all: () => [...observations.values()].sort((a, b) => a.order - b.order),
  fit: (layers: number, position: Position, targets: readonly Target[]) =>
    fitCurves(probes.all(), layers, position, targets),
};
export type ProbesApi = typeof probes;

serve(probes);
