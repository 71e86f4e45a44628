import { messageOf } from '../text/errors';
import type { GpuAdapter } from './gpu-adapter';
import type { Layout } from './model/weights';
import type { Network } from './network';

export const BACKEND_CHOICES = ['auto', 'webgpu', 'wasm'] as const;
export type BackendChoice = (typeof BACKEND_CHOICES)[number];

export interface BackendInfo {
  name: 'webgpu' | 'wasm';
  /** The adapter, or the thread count. */
  device: string;
  /** Why this backend runs, as a sentence. */
  reason: string;
}

/** The most weight bytes that a backend can hold, and how to name that limit to the user. */
export interface MemoryLimit {
  bytes: number;
  holder: string;
}

export interface Backend {
  info: BackendInfo;
  memory: MemoryLimit;
  open(layout: Layout): Promise<Network> | Network;
}

/** What the browser offers. */
export interface Platform {
  threads: number;
  isolated: boolean;
  /** The device's memory, where the browser tells it. */
  memoryBytes?: number;
  /** The GPU, or the reason why there is none. */
  findAdapter(): Promise<GpuAdapter | string>;
  /** Throws if the GPU computes wrongly. */
  startGpu(): Promise<Backend['open']>;
  openWasm(layout: Layout, threads: number): Network;
}

/** WASM memory ends at 4 GB, and must also hold the cache and a step's values. */
export const WASM_MEMORY: MemoryLimit = { bytes: 3e9, holder: 'the WASM backend' };

/** No browser tells a GPU's memory, so half of the device's stands in for it. */
export function gpuMemory(deviceBytes = 8e9): MemoryLimit {
  return { bytes: deviceBytes / 2, holder: 'WebGPU on this device' };
}

/** The GPU to use, or the reason to use WASM. An explicit choice of WebGPU fails rather than falls back. */
export async function chooseAdapter(
  choice: BackendChoice,
  isTiny: boolean,
  findAdapter: Platform['findAdapter'],
): Promise<GpuAdapter | string> {
  if (choice === 'wasm') return 'You chose WASM.';
  if (choice === 'auto' && isTiny) return 'A tiny model needs no GPU.';
  const adapter = await findAdapter();
  if (typeof adapter === 'string') return fallBack(choice, adapter);
  return adapter.isSoftware && choice === 'auto' ? 'WebGPU here is a software adapter, slower than WASM.' : adapter;
}

export function adapterNote({ isSoftware }: GpuAdapter): string {
  return isSoftware ? 'This is a software adapter, and slow.' : '';
}

/** WebGPU if it is there and right, else WASM. */
export async function chooseBackend(choice: BackendChoice, platform: Platform, isTiny = false): Promise<Backend> {
  const adapter = await chooseAdapter(choice, isTiny, () => platform.findAdapter());
  if (typeof adapter === 'string') return wasmBackend(platform, adapter, isTiny);
  try {
    const reason = `It passed the device check. ${adapterNote(adapter)}`.trim();
    return {
      info: { name: 'webgpu', device: adapter.description, reason },
      memory: gpuMemory(platform.memoryBytes),
      open: await platform.startGpu(),
    };
  } catch (error) {
    return wasmBackend(platform, fallBack(choice, `WebGPU failed the device check (${messageOf(error)}).`), isTiny);
  }
}

function fallBack(choice: BackendChoice, reason: string): string {
  if (choice === 'webgpu') throw new Error(`${reason} Choose the automatic or the WASM backend.`);
  return reason;
}

/** A tiny model's steps are too short to share among threads. */
function wasmBackend(platform: Platform, why: string, isTiny: boolean): Backend {
  const threads = platform.isolated && !isTiny ? platform.threads : 1;
  const reason =
    platform.isolated || isTiny ? why : `${why} Threads need cross-origin isolation, which this host does not send.`;
  return {
    info: { name: 'wasm', device: threads === 1 ? '1 thread' : `${threads} threads`, reason },
    memory: WASM_MEMORY,
    open: (layout) => platform.openWasm(layout, threads),
  };
}
