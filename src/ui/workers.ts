import type { Probes } from '../probes/probes';
import type { SetReader } from '../runs/lab/set-reader';
import type { TrainingEngine } from '../training/training-engine';
import { workerLink, type Link } from '../workers/link';

export const workers = {
  openEngine: () =>
    workerLink<TrainingEngine>(
      new Worker(new URL('../training/engine.worker.ts', import.meta.url), { type: 'module' }),
      'engine',
    ),
  openProbes: () =>
    workerLink<Probes>(new Worker(new URL('../probes/probes.worker.ts', import.meta.url), { type: 'module' }), 'probe'),
};

export function openSetReader(): Link<SetReader> {
  return workerLink(
    new Worker(new URL('../runs/lab/set-reader.worker.ts', import.meta.url), { type: 'module' }),
    'file',
  );
}
