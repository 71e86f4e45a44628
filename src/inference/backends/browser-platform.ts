import { deviceMemoryBytes, findAdapter } from '../../compute/gpu/adapter';
import { wasmNetwork } from '../../model/network';
import { threadsFor, type OpenGpu, type Platform } from './backend';

const startHelper = () =>
  new Worker(new URL('../../compute/simd/helper.worker.ts', import.meta.url), { type: 'module' });

async function loadGpu(): Promise<OpenGpu> {
  const [{ ort }, { checkedGpu }] = await Promise.all([
    import('../../compute/gpu/browser-runtime'),
    import('./open-gpu'),
  ]);
  return checkedGpu(ort);
}

export function browserPlatform(): Platform {
  let gpu: Promise<OpenGpu> | undefined;
  return {
    threads: threadsFor(navigator.hardwareConcurrency),
    isolated: crossOriginIsolated,
    memoryBytes: deviceMemoryBytes(),
    findAdapter,
    openGpu: async (layout, subgroups) => (await (gpu ??= loadGpu()))(layout, subgroups),
    openWasm: (layout, count) => wasmNetwork(layout, { count, startHelper }),
  };
}
