import type { ModelInfo } from '../../inference/engine';
import type { EngineClient } from '../../inference/engine-client';
import { sum } from '../../stats/series';
import { Job } from '../job';
import { speedOf, timeRequests, type Speed } from './speed';
import type { RunSpec } from '../grid/spec';
import { trainedExperiment } from '../grid/trained';
import { experimentWorkload, WORKLOADS, type Workload } from './workloads';

export interface BenchmarkRow extends Speed {
  workload: string;
  items: number;
}

/** Times a loaded model on fixed items, so that one device's figures can be set beside another's. */
export class DeviceBenchmark extends Job {
  readonly rows: BenchmarkRow[] = [];
  readonly total: number;
  done = 0;
  private readonly plan: [Workload, number][];

  constructor(
    readonly model: ModelInfo,
    { recipe }: RunSpec,
    private readonly engine: EngineClient,
    private readonly onChange: () => void,
  ) {
    super();
    // A tiny model can read only its own task.
    this.plan = recipe
      ? [[experimentWorkload('Its own task', trainedExperiment(model.name, recipe)), 300]]
      : [
          [WORKLOADS.questions, 24],
          [WORKLOADS.paper, 12],
        ];
    this.total = sum(this.plan.map(([, items]) => items));
  }

  protected onStatus(): void {
    this.onChange();
  }

  protected async work(): Promise<void> {
    for (const [workload, items] of this.plan) {
      const requests = await workload.requests(items);
      if (!(await this.mayContinue())) return;
      // The first steps compile kernels.
      if (this.rows.length === 0) await this.time(requests.slice(0, 2), () => undefined);
      const before = this.done;
      const { timing } = await this.time(requests, (done) => (this.done = before + done));
      this.rows.push({ workload: workload.name, items, ...speedOf(timing) });
    }
  }

  private time(requests: Parameters<typeof timeRequests>[1], count: (done: number) => unknown) {
    return timeRequests(this.engine, requests, {
      onProgress: (done) => {
        if (this.status !== 'running') throw new Error('The benchmark was stopped.');
        count(done);
        this.onChange();
      },
    });
  }
}
