import loaderUrl from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url';
import wasmUrl from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url';
import * as ort from 'onnxruntime-web/webgpu';
import type { Gpu, Platform } from './backend';
import { checkDevice } from './device-check';
import type { DeviceWatch } from './graph/network';
import type { Bits } from './model/matrix';

const MAX_THREADS = 8;

export function browserPlatform(bits: Bits): Platform {
  const cores = navigator.hardwareConcurrency;
  // Past a few cores, one is left for the page and the probes.
  const threads = crossOriginIsolated ? Math.min(MAX_THREADS, cores > 4 ? cores - 1 : cores) : 1;
  ort.env.logLevel = 'error';
  ort.env.wasm.numThreads = threads;
  ort.env.wasm.wasmPaths = { mjs: new URL(loaderUrl, location.href), wasm: new URL(wasmUrl, location.href) };
  const { deviceMemory } = navigator as { deviceMemory?: number };
  return {
    wasm: { ort, provider: 'wasm' },
    threads,
    isolated: crossOriginIsolated,
    memoryBytes: deviceMemory && deviceMemory * 1e9,
    findGpu,
    checkDevice: (gpu, wasm) => checkDevice(gpu, wasm, bits),
  };
}

async function findGpu(): Promise<Gpu | string> {
  if (!('gpu' in navigator))
    return isSecureContext ? 'This browser has no WebGPU.' : 'WebGPU needs HTTPS or localhost.';
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null);
  if (!adapter) return 'This browser offers no WebGPU adapter.';
  const { vendor, architecture, isFallbackAdapter } = adapter.info;
  return {
    description: `${vendor} ${architecture}`.trim() || 'unnamed adapter',
    isSoftware: isFallbackAdapter || /swiftshader|llvmpipe/i.test(architecture),
    runtime: { ort, provider: 'webgpu', watchDevice },
  };
}

/** The runtime makes its own device: given ours, it cannot keep the cache on it. */
async function watchDevice(): Promise<DeviceWatch> {
  const device = await ort.env.webgpu.device;
  const watch: DeviceWatch = {};
  device.addEventListener('uncapturederror', ({ error }) => (watch.fault ??= error.message.split('\n')[0]));
  void device.lost.then(({ message }) => (watch.fault ??= `the device was lost: ${message}`));
  return watch;
}
