import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { create, globals } from 'webgpu';
import type { Runtime } from '../../src/compute/gpu/gpu';

/** Dawn ends the process if one of these is collected while its device lives. */
const instances: GPU[] = [];
let isNull = false;

/** What later devices come from: the machine's driver, or a GPU that takes no time and computes nothing. */
export function useGpu(kind: 'driver' | 'null'): void {
  const gpu = create(kind === 'null' ? ['backend=null'] : []);
  instances.push(gpu);
  isNull = kind === 'null';
  Object.defineProperty(globalThis, 'navigator', { value: { gpu }, configurable: true });
}

/** Gives Node WebGPU, and loads the runtime's build for browsers on it. */
export async function runtimeOnDawn(kind: Parameters<typeof useGpu>[0]): Promise<Runtime> {
  Object.assign(globalThis, globals, { isSecureContext: true });
  useGpu(kind);
  copySharedWrites();
  zeroNullReadbacks();
  const folder = dirname(createRequire(import.meta.url).resolve('onnxruntime-web'));
  const ort = (await import(pathToFileURL(join(folder, 'ort.webgpu.min.mjs')).href)) as Runtime;
  ort.env.wasm.wasmBinary = readFileSync(join(folder, 'ort-wasm-simd-threaded.asyncify.wasm'));
  ort.env.logLevel = 'error';
  ort.env.wasm.numThreads = 1;
  return ort;
}

/** The runtime's memory is shared, and Dawn's binding takes no shared memory. */
function copySharedWrites(): void {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its receiver
  const { writeBuffer } = GPUQueue.prototype;
  GPUQueue.prototype.writeBuffer = function (buffer, offset, data, start = 0, size) {
    const view = (ArrayBuffer.isView(data) ? data : new Uint8Array(data)) as Uint8Array<ArrayBuffer>;
    const part = view.subarray(start, size === undefined ? undefined : start + size);
    writeBuffer.call(this, buffer, offset, part.buffer instanceof ArrayBuffer ? part : part.slice());
  };
}

/** The null GPU copies nothing, so a readback would be whatever the memory last held. */
function zeroNullReadbacks(): void {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its receiver
  const { getMappedRange } = GPUBuffer.prototype;
  GPUBuffer.prototype.getMappedRange = function (...given) {
    return isNull ? new ArrayBuffer(this.size) : getMappedRange.apply(this, given);
  };
}
