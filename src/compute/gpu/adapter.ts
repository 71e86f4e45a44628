import { isInterruption } from '../../workers/interruption';

export interface GpuAdapter {
  description: string;
  isSoftware: boolean;
  /** The fewest threads in a subgroup, where it has subgroups. */
  subgroupSize?: number;
}

/** The device reported an error. Its message is one sentence. */
export class GpuFault extends Error {
  override name = 'GpuFault';
}

export class GpuFull extends GpuFault {
  constructor() {
    super('The GPU ran out of memory.');
  }
}

/** Why to leave the GPU, if that is where the error lies. By name, since an error loses its class out of a worker. */
export function gpuTrouble(error: unknown): string | undefined {
  if (isInterruption(error)) return 'The GPU device was lost.';
  return error instanceof Error && error.name === 'GpuFault' ? error.message : undefined;
}

let found: Promise<GpuAdapter | string> | undefined;

/** The browser's GPU, or the reason why there is none. */
export const findAdapter = () => (found ??= askForAdapter());

async function askForAdapter(): Promise<GpuAdapter | string> {
  if (!('gpu' in navigator))
    return isSecureContext ? 'This browser has no WebGPU.' : 'WebGPU needs HTTPS or localhost.';
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null);
  if (!adapter) return 'This browser offers no WebGPU adapter.';
  const { vendor, architecture, isFallbackAdapter, subgroupMinSize } = adapter.info;
  return {
    description: `${vendor} ${architecture}`.trim() || 'unnamed adapter',
    isSoftware: isFallbackAdapter || /swiftshader|llvmpipe|software/i.test(architecture),
    subgroupSize: adapter.features.has('subgroups') ? subgroupMinSize : undefined,
  };
}

export function deviceMemoryBytes(): number | undefined {
  const { deviceMemory } = navigator as { deviceMemory?: number };
  // Safari does not tell, and on a phone or a tablet it kills a tab that takes a few gigabytes.
  return deviceMemory ? deviceMemory * 1e9 : /iPhone|iPad/.test(navigator.userAgent) ? 2e9 : undefined;
}
