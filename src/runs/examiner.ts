import { EngineClient } from '../inference/engine-client';
import { blobsOf } from '../model/sources/files';
import { TARGETS, type Curve, type Observation } from '../probes/curve';
import { ProbesClient } from '../probes/probes-client';
import type { ModelBytes } from '../training/blueprint';
import type { Result } from './grid/results';
import { Run } from './run';
import type { Experiment } from './grid/schema';

export interface Findings {
  results: Result[];
  curves: Curve[];
}

/** Tests and probes a model in training, with the engine that runs every other model. */
export class Examiner {
  private readonly engine = new EngineClient();

  async examine(files: ModelBytes, experiment: Experiment): Promise<Findings> {
    const source = { kind: 'folder', name: experiment.model, files: blobsOf(files) } as const;
    await this.engine.prepare({ source, bits: experiment.bits, backend: 'wasm', isTiny: true });
    const { layers } = await this.engine.load(() => undefined);
    const observations: Observation[] = [];
    const run = new Run({ experiment }, this.engine, (added) => observations.push(...added));
    await run.start();
    if (run.error) throw new Error(run.error);

    const probes = new ProbesClient(layers);
    try {
      await probes.add(observations);
      return { results: run.results, curves: await probes.fit(experiment.position, TARGETS) };
    } finally {
      probes.close();
    }
  }

  close(): void {
    this.engine.close();
  }
}
