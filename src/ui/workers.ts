import type { Engine } from '../inference/engine';
import type { Probes } from '../probes/probes';
import type { SetReader } from '../runs/lab/set-reader';
import type { TrainingApi } from '../training/training.worker';
import { workerLink, type Link } from '../workers/link';

export const workers = {
  openEngine: () =>
    workerLink<Engine>(
      new Worker(new URL('../inference/engine.worker.ts', import.meta.url), { type: 'module' }),
      'engine',
    ),
  openProbes: () =>
    workerLink<Probes>(new Worker(new URL('../probes/probes.worker.ts', import.meta.url), { type: 'module' }), 'probe'),
  openTrainer: () =>
    workerLink<TrainingApi>(
      new Worker(new URL('../training/training.worker.ts', import.meta.url), { type: 'module' }),
      'training',
    ),
};

export function openSetReader(): Link<SetReader> {
  return workerLink(
    new Worker(new URL('../runs/lab/set-reader.worker.ts', import.meta.url), { type: 'module' }),
    'file',
  );
}
