import type { Probes } from '../probes/probes';
import type { SetReader } from '../runs/lab/set-reader';
import type { TrainingEngine } from '../training/training-engine';
import { workerLink, type Link } from '../workers/link';
import { OWN_LIMITS, TOO_SLOW, type OwnTask } from '../tasks/own/outline';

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

/** A module's task, read in a worker of its own. Closing it gives up. */
export function readInWorker(code: string, rounds?: number): Promise<OwnTask> & { close(): void } {
  const link = workerLink<{ read(code: string, rounds?: number): OwnTask }>(
    new Worker(new URL('../runs/own-task.worker.ts', import.meta.url), { type: 'module' }),
    'module',
  );
  const close = () => link.close();
  const late = new Promise<never>((_, reject) =>
    setTimeout(() => reject(new Error(TOO_SLOW)), 1000 * OWN_LIMITS.moduleSeconds),
  );
  return Object.assign(Promise.race([link.read(code, rounds), late]).finally(close), { close });
}
