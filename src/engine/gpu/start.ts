import loader from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url';
import binary from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url';
import * as ort from 'onnxruntime-web/webgpu';
import type { Backend } from '../backend';
import type { Bits } from '../model/matrix';
import type { Layout } from '../model/weights';
import { checkDevice } from './device-check';
import { GpuNetwork } from './gpu-network';

/**
 * The runtime's flash attention is wrong where a subgroup has under eight threads, and right on a device with no
 * subgroups. It has no option for that, and asks for its device itself.
 */
function withholdNarrowSubgroups(): void {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- called with its adapter below
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = function (descriptor) {
    const isNarrow = !(this.info.subgroupMinSize >= 8);
    const requiredFeatures = [...(descriptor?.requiredFeatures ?? [])].filter(
      (name) => !(isNarrow && /subgroup/.test(name)),
    );
    return requestDevice.call(this, { ...descriptor, requiredFeatures });
  };
}
withholdNarrowSubgroups();

/** Starts the runtime, and checks the GPU with it. */
export async function startGpu(bits: Bits): Promise<Backend['open']> {
  ort.env.logLevel = 'error';
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmPaths = { mjs: new URL(loader, location.href), wasm: new URL(binary, location.href) };
  const open = (layout: Layout, maxBindingBytes?: number) => GpuNetwork.create(ort, layout, maxBindingBytes);
  await checkDevice(open, bits);
  return open;
}
