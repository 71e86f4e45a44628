import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { env, type InferenceSession } from 'onnxruntime-web';
import { openModel, WASM } from '../e2e/support/node-engine';
import type { BatchLimits } from '../src/engine/decoding/decoder';
import type { Runtime } from '../src/engine/graph/network';
import type { Bits } from '../src/engine/model/matrix';
import type { ModelFiles } from '../src/engine/sources/files';
import { decodeRequest } from '../src/experiment/requests';
import { observationOf, resultOf } from '../src/experiment/results';
import { scheduledItems } from '../src/experiment/schedule';
import type { Experiment } from '../src/experiment/schema';
import type { AnyItem } from '../src/tasks/registry';

const threads = Math.min(8, availableParallelism());
env.wasm.numThreads = threads;

/** onnxruntime-node where it is installed, since it is faster; else WASM. The graph and the decoder are the app's. */
function fastestRuntime(): Runtime {
  try {
    const native = createRequire(import.meta.url)('onnxruntime-node') as Runtime['ort'];
    const create = (graph: Uint8Array, options: InferenceSession.SessionOptions) =>
      native.InferenceSession.create(graph, { ...options, intraOpNumThreads: threads });
    return { ort: { Tensor: native.Tensor, InferenceSession: { create } } as Runtime['ort'], provider: 'cpu' };
  } catch {
    return WASM;
  }
}

/** Runs experiments on one model without a browser. */
export async function experimentRunner(folder: ModelFiles, bits: Bits, limits?: BatchLimits) {
  const runtime = fastestRuntime();
  console.log(`${folder.name}, ${bits} bits, ${runtime === WASM ? 'WASM' : 'onnxruntime-node'}`);
  const { complete, architecture } = await openModel(folder, bits, runtime);
  return async (experiment: Experiment) => {
    const items: AnyItem[] = [];
    for await (const item of scheduledItems(experiment)) items.push(item);
    const { completions } = await complete(
      items.map((item) => decodeRequest(item, experiment)),
      limits,
    );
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
