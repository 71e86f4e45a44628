import { deviceMemoryBytes, findAdapter } from '../../compute/gpu/adapter';
import { wasmNetwork } from '../../model/network';
import { threadsFor, type Platform } from './backend';

const startHelper = () =>
  new Worker(new URL('../../compute/simd/helper.worker.ts', import.meta.url), { type: 'module' });

export function browserPlatform(): Platform {
  return {
    threads: threadsFor(navigator.hardwareConcurrency),
    isolated: crossOriginIsolated,
    memoryBytes: deviceMemoryBytes(),
    findAdapter,
    openGpu: async (layout, subgroups) => (await import('./browser-runtime')).openGpu(layout, subgroups),
    openWasm: (layout, count) => wasmNetwork(layout, { count, startHelper }),
  };
}
