import { openModel } from '../e2e/support/node-engine';
import type { Bits } from '../src/compute/matrix';
import type { ModelFiles } from '../src/model/sources/files';
import { decodeRequest } from '../src/experiments/requests';
import { observationOf, resultOf, type Scheduled } from '../src/experiments/results';
import { scheduledItems } from '../src/experiments/schedule';
import type { Experiment } from '../src/experiments/experiment';

/** Runs experiments on one model without a browser. */
export async function experimentRunner(folder: ModelFiles, bits: Bits) {
  const { complete, architecture } = await openModel(folder, bits);
  return async (experiment: Experiment) => {
    const items: Scheduled[] = [];
    for await (const item of scheduledItems({ experiment })) items.push(item);
    const { completions } = await complete(items.map((item) => decodeRequest(item, experiment)));
    const answered = items.flatMap((item) =>
      completions
        .filter(({ id }) => id === item.id)
        .map((completion) => ({ completion, result: resultOf(item, completion, experiment) })),
    );
    return {
      layers: architecture.layers,
      results: answered.map(({ result }) => result),
      observations: answered.map(({ result, completion }) => observationOf(result, completion, experiment.task)),
    };
  };
}
