import type { Page } from 'playwright-core';
import type { DecodeRequest } from '../../src/inference/request';

export interface GpuCounts {
  dispatches: number;
  bytesRead: number;
}

/** It runs in the engine's worker, and counts what any code there asks of WebGPU. */
const COUNTER = `{
  const counts = (globalThis.gpuCounts = { dispatches: 0, bytesRead: 0 });
  const watch = (type, method, note) => {
    const original = type.prototype[method];
    type.prototype[method] = function (...given) { note(this, given); return original.apply(this, given); };
  };
  for (const method of ['dispatchWorkgroups', 'dispatchWorkgroupsIndirect']) {
    watch(GPUComputePassEncoder, method, () => counts.dispatches++);
  }
  watch(GPUBuffer, 'mapAsync', (buffer, [mode, , size]) => {
    if (mode === GPUMapMode.READ) counts.bytesRead += size ?? buffer.size;
  });
}`;

/**
 * The cost of one decode step of the loaded engine, as the difference between answers of two lengths. `answer` must
 * turn drafts off, so that a token is a step.
 */
export async function decodeStepCounts(
  page: Page,
  requests: DecodeRequest[],
  answer: (requests: DecodeRequest[]) => Promise<unknown>,
): Promise<GpuCounts> {
  const worker = page.workers().findLast((candidate) => candidate.url().includes('engine.worker'));
  if (!worker) throw new Error('No engine is running.');
  await worker.evaluate(COUNTER);
  const totals: GpuCounts[] = [];
  // The first pass leaves the cache as each later one finds it.
  for (const maxTokens of [1, 1, 2]) {
    await answer(requests.map((request) => ({ ...request, maxTokens })));
    totals.push(await worker.evaluate<GpuCounts>('gpuCounts'));
  }
  const extra = (key: keyof GpuCounts) => totals[2][key] - totals[1][key] - (totals[1][key] - totals[0][key]);
  return { dispatches: extra('dispatches'), bytesRead: extra('bytesRead') };
}
