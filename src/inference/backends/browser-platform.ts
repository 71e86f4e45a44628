import type { Platform } from './backend';
import { deviceMemoryBytes, findAdapter } from '../../compute/gpu/adapter';
import { WasmNetwork } from '../../compute/wasm/wasm-network';

const MAX_THREADS = 8;

export function browserPlatform(): Platform {
  const cores = navigator.hardwareConcurrency;
  return {
    // Past a few cores, one is left for the page and the probes.
    threads: Math.min(MAX_THREADS, cores > 4 ? cores - 1 : cores),
    isolated: crossOriginIsolated,
    memoryBytes: deviceMemoryBytes(),
    findAdapter,
    openGpu: async (layout, subgroups) => (await import('./browser-gpu')).openGpu(layout, subgroups),
    openWasm: (layout, threads) => new WasmNetwork(layout, threads),
  };
}
