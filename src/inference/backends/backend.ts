import type { GpuAdapter } from '../../compute/gpu/adapter';
import type { Network } from '../../model/network';
import type { Layout, MemoryLimit } from '../../model/weights';

export const BACKEND_CHOICES = ['auto', 'webgpu', 'wasm'] as const;
export type BackendChoice = (typeof BACKEND_CHOICES)[number];

export const ENGINES = ['lengthwise', 'transformers.js', 'endpoint'] as const;
export type EngineName = (typeof ENGINES)[number];

export interface BackendInfo {
  engine: EngineName;
  name: 'webgpu' | 'wasm' | 'endpoint';
  /** The adapter, the thread count, or the server. */
  device: string;
  /** Why this backend runs, as a sentence. */
  reason: string;
}

/** Throws if the GPU computes the model's kind of block wrongly, or has no room for it. */
export type OpenGpu = (layout: Layout, subgroups: boolean) => Promise<Network>;

/** What a browser, or Node, offers. */
export interface Platform {
  threads: number;
  isolated: boolean;
  /** The device's memory, where the browser tells it. */
  memoryBytes?: number;
  /** The GPU, or the reason why there is none. */
  findAdapter(): Promise<GpuAdapter | string>;
  openGpu: OpenGpu;
  openWasm(layout: Layout, threads: number): Network;
}

/** The runtime's flash attention is wrong where a subgroup may have fewer threads. */
export const LEAST_SUBGROUP = 8;
const MAX_THREADS = 8;

/** Past a few cores, one is left for the page and the probes. */
export function threadsFor(cores: number): number {
  return Math.min(MAX_THREADS, cores > 4 ? cores - 1 : cores);
}

/** WASM memory ends at 4 GB, and must also hold the cache and a step's values. */
export const WASM_MEMORY: MemoryLimit = { bytes: 3e9, holder: 'the WASM backend' };

function wasmMemory(deviceBytes = Infinity): MemoryLimit {
  return { ...WASM_MEMORY, bytes: Math.min(WASM_MEMORY.bytes, 0.75 * deviceBytes) };
}

/** No browser tells a GPU's memory. Half of the device's is only a bound: the allocation is the test. */
export function gpuMemory(deviceBytes = 8e9): MemoryLimit {
  return { bytes: deviceBytes / 2, holder: 'WebGPU on this device' };
}

/** The most that a model may take, on that adapter or where there is none. */
export function memoryLimit(choice: BackendChoice, adapter: GpuAdapter | string, deviceBytes?: number): MemoryLimit {
  const gpu = gpuMemory(deviceBytes);
  const wasm = wasmMemory(deviceBytes);
  return typeof adapter === 'string' || (choice === 'auto' && gpu.bytes < wasm.bytes) ? wasm : gpu;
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

export function wasmInfo(threads: number, why: string, lacksIsolation: boolean): Omit<BackendInfo, 'engine'> {
  const reason = lacksIsolation ? `${why} Threads need cross-origin isolation, which this host does not send.` : why;
  return { name: 'wasm', device: threads === 1 ? '1 thread' : `${threads} threads`, reason };
}

export function adapterNote({ isSoftware }: GpuAdapter): string {
  return isSoftware ? 'This is a software adapter, and slow.' : '';
}

export function fallBack(choice: BackendChoice, reason: string): string {
  if (choice === 'webgpu') throw new Error(`${reason} Choose the automatic or the WASM backend.`);
  return reason;
}
