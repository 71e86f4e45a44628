import { wasmNetwork } from '../../model/network';
import type { OpenGpu, Platform } from './backend';
import { browserDevice } from './browser-device';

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
    ...browserDevice(),
    openGpu: async (layout, subgroups) => (await (gpu ??= loadGpu()))(layout, subgroups),
    openWasm: (layout, count) => wasmNetwork(layout, { count, startHelper }),
  };
}
