import gpuLoader from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url';
import gpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url';
import plainLoader from 'onnxruntime-web/ort-wasm-simd-threaded.mjs?url';
import plainBinary from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import { wantsWasm, type Gpu, type Platform } from './backend';
import { checkDevice } from './device-check';
import type { ModelRequest } from './engine';
import { findAdapter } from './gpu-adapter';
import type { DeviceWatch } from './graph/network';

type Ort = typeof import('onnxruntime-web');

const MAX_THREADS = 8;

/** The build without WebGPU is half the size, and starts that much sooner. */
const BUILDS = {
  plain: { load: (): Promise<Ort> => import('onnxruntime-web/wasm'), loader: plainLoader, binary: plainBinary },
  gpu: { load: (): Promise<Ort> => import('onnxruntime-web/webgpu'), loader: gpuLoader, binary: gpuBinary },
};

export async function browserPlatform({ bits, backend, isTiny }: ModelRequest): Promise<Platform> {
  const { load, loader, binary } = BUILDS[wantsWasm(backend, isTiny) ? 'plain' : 'gpu'];
  const ort = await load();
  const cores = navigator.hardwareConcurrency;
  // Past a few cores, one is left for the page and the probes. A tiny model's steps are too short to share.
  const threads = crossOriginIsolated && !isTiny ? Math.min(MAX_THREADS, cores > 4 ? cores - 1 : cores) : 1;
  ort.env.logLevel = 'error';
  ort.env.wasm.numThreads = threads;
  ort.env.wasm.wasmPaths = { mjs: new URL(loader, location.href), wasm: new URL(binary, location.href) };
  const { deviceMemory } = navigator as { deviceMemory?: number };
  return {
    wasm: { ort, provider: 'wasm' },
    threads,
    isolated: crossOriginIsolated,
    memoryBytes: deviceMemory && deviceMemory * 1e9,
    findGpu: () => findGpu(ort),
    checkDevice: (gpu, wasm) => checkDevice(gpu, wasm, bits),
  };
}

async function findGpu(ort: Ort): Promise<Gpu | string> {
  const adapter = await findAdapter();
  return typeof adapter === 'string'
    ? adapter
    : { ...adapter, runtime: { ort, provider: 'webgpu', watchDevice: () => watchDevice(ort) } };
}

/** The runtime makes its own device: given ours, it cannot keep the cache on it. */
async function watchDevice(ort: Ort): Promise<DeviceWatch> {
  const device = await ort.env.webgpu.device;
  const watch: DeviceWatch = {};
  device.addEventListener('uncapturederror', ({ error }) => (watch.fault ??= error.message.split('\n')[0]));
  void device.lost.then(({ message }) => (watch.fault ??= `the device was lost: ${message}`));
  return watch;
}
