import type { NativeInfo } from '../../inference/native-engine';
import type { DecodeRequest } from '../../inference/request';
import { sum } from '../../stats/series';
import type { RunSpec } from '../../experiments/spec';
import { trainedExperiment } from '../../experiments/trained';
import type { Loan } from '../host';
import { useNative } from '../native';
import { speedOf, timeRequests, type Speed } from './speed';
import { experimentWorkload, WORKLOADS, type Workload } from './workloads';

export interface BenchmarkRow extends Speed {
  workload: string;
  items: number;
}

export interface Benchmark {
  model: NativeInfo;
  rows: BenchmarkRow[];
}

/** Times a model on fixed items, so that one device's figures can be set beside another's. */
export function benchmarkDevice(
  loan: Loan,
  spec: RunSpec,
  onProgress: (done: number, total: number) => void,
): Promise<Benchmark | undefined> {
  const { experiment, recipe } = spec;
  // A tiny model can read only its own task.
  const plan: [Workload, number][] = recipe
    ? [[experimentWorkload('Its own task', trainedExperiment(experiment.model, recipe)), 300]]
    : [
        [WORKLOADS.questions, 24],
        [WORKLOADS.paper, 12],
      ];
  const total = sum(plan.map(([, items]) => items));
  return useNative(loan, spec, {}, async ({ engine, info: model }) => {
    const rows: BenchmarkRow[] = [];
    const time = (requests: DecodeRequest[], counts: boolean) =>
      timeRequests(engine, requests, {
        onProgress(done) {
          onProgress(sum(rows.map(({ items }) => items)) + (counts ? done : 0), total);
          return !loan.isCancelled;
        },
      });
    onProgress(0, total);
    for (const [workload, items] of plan) {
      const requests = await workload.requests(items);
      // The first steps compile kernels.
      if (rows.length === 0) await time(requests.slice(0, 2), false);
      const { timing } = await time(requests, true);
      if (loan.isCancelled) return rows.length > 0 ? { model, rows } : undefined;
      rows.push({ workload: workload.name, items, ...speedOf(timing) });
    }
    return { model, rows };
  });
}
