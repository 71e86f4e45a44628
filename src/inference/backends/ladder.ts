import { messageOf } from '../../text/errors';
import { formatBytes } from '../../text/units';
import {
  adapterNote,
  chooseAdapter,
  fallBack,
  gpuMemory,
  memoryLimit,
  WASM_MEMORY,
  type BackendChoice,
  type BackendInfo,
  type MemoryLimit,
  type Platform,
} from './backend';
import { GpuFull, type GpuAdapter } from '../../compute/gpu/adapter';
import { assertFits, layoutBytes, type Layout } from '../../model/weights';
import type { Network } from '../../model/network';

export interface Wishes {
  backend: BackendChoice;
  /** A model trained here, which gains nothing from a GPU or from threads. */
  isTiny?: boolean;
  /** Why the GPU is to be left out, where it has already failed this model. */
  withoutGpu?: string;
}

export interface Opened {
  network: Network;
  info: BackendInfo;
}

/** The ways to run a model, best first: the GPU as it comes, the GPU without subgroups, and WASM. */
export interface Ladder {
  limit: MemoryLimit;
  /** On the first that takes the model. */
  open(layout: Layout): Promise<Opened>;
}

/** The runtime's flash attention is wrong where a subgroup may have fewer threads. */
const LEAST_SUBGROUP = 8;
/** The fused attention operator rotates heads in blocks of this many dimensions. */
const HEAD_BLOCK = 16;

export async function ladderFor(
  { backend: choice, isTiny = false, withoutGpu }: Wishes,
  platform: Platform,
): Promise<Ladder> {
  const adapter = await chooseAdapter(choice, isTiny, async () => withoutGpu ?? (await platform.findAdapter()));
  return {
    limit: memoryLimit(choice, adapter, platform.memoryBytes),
    async open(layout) {
      const opened = typeof adapter === 'string' ? adapter : await openOnGpu(layout, adapter, platform);
      return typeof opened === 'string' ? openOnWasm(layout, fallBack(choice, opened), platform, isTiny) : opened;
    },
  };
}

/** Or the reason why the GPU will not do. */
async function openOnGpu(layout: Layout, adapter: GpuAdapter, platform: Platform): Promise<Opened | string> {
  const { headWidth } = layout.architecture;
  const [needed, { bytes: room }] = [layoutBytes(layout), gpuMemory(platform.memoryBytes)];
  const noRoom = `The GPU has no room for the model's ${formatBytes(needed)}.`;
  if (needed > room) return noRoom;
  if (headWidth % HEAD_BLOCK !== 0)
    return `Its heads are ${headWidth} wide, and WebGPU needs a multiple of ${HEAD_BLOCK}.`;

  const { subgroupSize = 0, description: device } = adapter;
  let why = subgroupSize ? `its subgroups have under ${LEAST_SUBGROUP} threads` : 'it has none';
  let failure = '';
  for (const subgroups of subgroupSize >= LEAST_SUBGROUP ? [true, false] : [false]) {
    try {
      const network = await platform.openGpu(layout, subgroups);
      const passed = `It passed the device check ${subgroups ? 'with subgroups' : `without subgroups: ${why}`}.`;
      return { network, info: { name: 'webgpu', device, reason: `${passed} ${adapterNote(adapter)}`.trim() } };
    } catch (error) {
      if (error instanceof GpuFull) return noRoom;
      failure = `WebGPU failed the device check (${messageOf(error)})${failure && ', with subgroups and without'}.`;
      why = `with them it failed (${messageOf(error)})`;
    }
  }
  return failure;
}

/** A tiny model's steps are too short to share among threads. */
function openOnWasm(layout: Layout, why: string, platform: Platform, isTiny: boolean): Opened {
  try {
    assertFits(layout, WASM_MEMORY);
  } catch (cause) {
    throw new Error(`${why} ${messageOf(cause)}`, { cause });
  }
  const threads = platform.isolated && !isTiny ? platform.threads : 1;
  const reason =
    platform.isolated || isTiny ? why : `${why} Threads need cross-origin isolation, which this host does not send.`;
  return {
    network: platform.openWasm(layout, threads),
    info: { name: 'wasm', device: threads === 1 ? '1 thread' : `${threads} threads`, reason },
  };
}
