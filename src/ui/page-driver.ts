import type { BackendInfo } from '../inference/backends/backend';
import { EngineClient } from '../inference/engine-client';
import type { DriverStatus, PageDriver } from '../runs/page-settings';
import { timeRequests } from '../runs/timing/speed';
import { trainedModels } from '../runs/training/report';
import { ProbesClient } from '../probes/probes-client';
import { TrainingClient } from '../training/training-client';
import type { LabSession } from './lab/lab-session.svelte';
import type { Session } from './session.svelte';
import { backendLine, flaggedLine, labStatus, statusOf, type Status } from './status';
import type { TrainingSession } from './train/training-session.svelte';
import { trainingStatus } from './train/training-status';

function driverStatus(
  { headline, detail }: Status,
  error?: string,
  backend?: BackendInfo,
  warnings?: string[],
): DriverStatus {
  return {
    line: detail ? `${headline}: ${detail}` : headline,
    error,
    backend: backend && `${backendLine(backend)}. ${backend.reason}`,
    warnings,
  };
}

/** What it runs is not stored: a headless browser's storage ends with it, and has little room. */
export function pageDriver(session: Session, training: TrainingSession, lab: LabSession): PageDriver {
  return {
    run(experiment, { shard, itemSet } = {}) {
      if (itemSet) session.itemSets.offer(itemSet);
      return session.restartWith(experiment, { shard, isKept: false });
    },
    stop: () => session.stop(),
    status: () =>
      driverStatus(statusOf(session), session.error, session.model.backend, session.model.ready?.info.warnings),
    save: async () => session.run && JSON.stringify((await session.run.open.saved(session.draft.position)).file),
    async download(withActivations) {
      const { exportRun } = await import('./runs/exports');
      if (session.run)
        await exportRun(session.run.open, session.draft.position, withActivations ? 'withActivations' : 'run');
      return session.run !== undefined;
    },
    training: {
      run(plan) {
        training.draft = plan;
        return training.start();
      },
      stop: () => training.stop(),
      status: () => driverStatus(trainingStatus(training.view), training.error, training.view?.setup?.backend),
      models: () => trainedModels(training.view?.seeds ?? []),
    },
    lab: {
      run({ settings: { model, adapter, bits, backend, ...own }, sources }) {
        Object.assign(session.draft, { model, adapter, bits, backend });
        Object.assign(lab, { draft: own, tinyPerSet: sources[0].count ?? own.perSet });
        lab.sets.chosen = sources;
        return lab.start({ isKept: false });
      },
      stop: () => lab.stop(),
      status: () => ({
        ...driverStatus(labStatus(lab), lab.error, session.model.backend, session.model.ready?.info.warnings),
        leftOut: lab.view?.lab.head.flagged.map(flaggedLine),
      }),
      download(focus) {
        lab.focus = focus;
        return lab.download();
      },
    },
    openEngine: () => new EngineClient(),
    timeRequests,
    openProbes: (layers) => new ProbesClient(layers),
    openTrainer: () => new TrainingClient(),
  };
}
