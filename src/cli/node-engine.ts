import { availableParallelism, totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import { HELPER_SCRIPT } from './installed';
import { wasmNetwork } from '../model/network';
import { threadsFor } from '../inference/backends/backend';
import { TrainingEngine } from '../training/training-engine';

function startHelper(): Worker {
  const helper = new Worker(HELPER_SCRIPT);
  helper.unref();
  return helper;
}

/** On WASM threads. */
export function nodeEngine(whyNoGpu: string): TrainingEngine {
  return new TrainingEngine({
    threads: threadsFor(availableParallelism()),
    isolated: true,
    memoryBytes: totalmem(),
    findAdapter: () => Promise.resolve(whyNoGpu),
    openGpu: () => Promise.reject(new Error(whyNoGpu)),
    openWasm: (layout, count) => wasmNetwork(layout, { count, startHelper }),
  });
}
