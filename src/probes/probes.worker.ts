import { expose } from 'comlink';
import type { Observation, Position, Target } from './curve';
import { fitCurves } from './fit-curves';

const observations: Observation[] = [];

const probes = {
  add(added: Observation[]): void {
    observations.push(...added);
  },
  fit: (layers: number, position: Position, targets: readonly Target[]) =>
    fitCurves(observations, layers, position, targets),
};
export type ProbesApi = typeof probes;

expose(probes);
