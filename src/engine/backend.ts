import { messageOf } from '../text/errors';
import type { BatchLimits } from './decoding/decoder';
import type { GpuAdapter } from './gpu-adapter';
import type { Runtime } from './graph/network';
import type { MemoryLimit } from './sources/checkpoint';

export const BACKEND_CHOICES = ['auto', 'webgpu', 'wasm'] as const;
export type BackendChoice = (typeof BACKEND_CHOICES)[number];

export interface BackendInfo {
  name: 'webgpu' | 'wasm';
  /** The adapter, or the thread count. */
  device: string;
  /** Why this backend runs, as a sentence. */
  reason: string;
}

export interface Backend {
  info: BackendInfo;
  runtime: Runtime;
  memory: MemoryLimit;
  limits: BatchLimits;
}

export interface Gpu extends GpuAdapter {
  runtime: Runtime;
}

/** What the browser offers. */
export interface Platform {
  wasm: Runtime;
  threads: number;
  isolated: boolean;
  /** The device's memory, where the browser tells it. */
  memoryBytes?: number;
  /** The GPU, or the reason why there is none. */
  findGpu(): Promise<Gpu | string>;
  /** Throws if the GPU computes wrongly. */
  checkDevice(gpu: Runtime, wasm: Runtime): Promise<void>;
}

export const WASM_LIMITS: BatchLimits = { stepTokens: 128, cacheTokens: 2048, items: 48 };
/** Every token attends over the whole cache, which for a tiny model is most of the work. */
export const TINY_LIMITS: BatchLimits = { stepTokens: 40, cacheTokens: 320, items: 48 };
const WEBGPU_LIMITS: BatchLimits = { stepTokens: 256, cacheTokens: 3072, items: 64 };

/** WASM memory ends at 4 GB, and must also hold the cache, a step's values and a copy of a tensor. */
export const WASM_MEMORY: MemoryLimit = { bytes: 2.6e9, holder: 'the WASM backend' };
/** Weights pass through the tab's memory on their way to the GPU. */
export const WEBGPU_MEMORY: MemoryLimit = { bytes: 4e9, holder: 'the WebGPU backend' };

export function wantsWasm(choice: BackendChoice, isTiny = false): boolean {
  return choice === 'wasm' || (choice === 'auto' && isTiny);
}

/** WebGPU if it is there and right, else WASM. An explicit choice of WebGPU fails rather than falls back. */
export async function chooseBackend(choice: BackendChoice, platform: Platform, isTiny = false): Promise<Backend> {
  if (wantsWasm(choice, isTiny)) {
    const backend = wasmBackend(
      { ...platform, isolated: isTiny || platform.isolated },
      choice === 'wasm' ? 'You chose WASM.' : 'A tiny model needs no GPU.',
    );
    return isTiny ? { ...backend, limits: TINY_LIMITS } : backend;
  }
  const fallBack = (reason: string) => {
    if (choice === 'webgpu') throw new Error(`${reason} Choose the automatic or the WASM backend.`);
    return wasmBackend(platform, reason);
  };

  const gpu = await platform.findGpu();
  if (typeof gpu === 'string') return fallBack(gpu);
  if (gpu.isSoftware && choice === 'auto') return fallBack('WebGPU here is a software adapter, slower than WASM.');
  try {
    const { runtime } = gpu;
    await platform.checkDevice(runtime, platform.wasm);
    const reason = `It passed the device check.${gpu.isSoftware ? ' This is a software adapter, and slow.' : ''}`;
    const bytes = Math.min(WEBGPU_MEMORY.bytes, (platform.memoryBytes ?? Infinity) / 2);
    return {
      info: { name: 'webgpu', device: gpu.description, reason },
      runtime,
      memory: { bytes, holder: 'WebGPU on this device' },
      limits: WEBGPU_LIMITS,
    };
  } catch (error) {
    return fallBack(`WebGPU failed the device check (${messageOf(error)}).`);
  }
}

function wasmBackend({ wasm, threads, isolated }: Platform, why: string): Backend {
  const reason = isolated ? why : `${why} Threads need cross-origin isolation, which this host does not send.`;
  return {
    info: { name: 'wasm', device: threads === 1 ? '1 thread' : `${threads} threads`, reason },
    runtime: wasm,
    memory: WASM_MEMORY,
    limits: WASM_LIMITS,
  };
}
