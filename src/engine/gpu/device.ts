import type * as Ort from 'onnxruntime-web';
import { messageOf } from '../../text/errors';
import { Interruption } from '../../workers/interruption';
import type { Graph } from './graphs';

export type Runtime = typeof Ort;

/** The runtime's GPU device. A failing GPU returns zeros and does not throw, so its errors are collected here. */
export class Device {
  private fault: string | undefined;
  private isLost = false;

  private constructor(
    readonly ort: Runtime,
    readonly gpu: GPUDevice,
  ) {
    gpu.addEventListener('uncapturederror', ({ error }) => (this.fault ??= error.message.split('\n')[0]));
    void gpu.lost.then(() => (this.isLost = true));
  }

  /** The runtime makes its own device with its first session: given ours, it cannot keep the cache on it. */
  static async of(ort: Runtime): Promise<Device> {
    return new Device(ort, await ort.env.webgpu.device);
  }

  assertWell(): void {
    if (this.isLost) throw new Interruption('The GPU device was lost. Try again, or choose the WASM backend.');
    if (this.fault) throw new Error(`The GPU failed (${this.fault}). Run again, or choose the WASM backend.`);
  }

  /** Waits for the queue, so that work and uploads do not pile up in it. */
  async settle(): Promise<void> {
    await this.gpu.queue.onSubmittedWorkDone();
    this.assertWell();
  }

  /** Stretches of buffers, each `floats` long from its index on, end to end in one transfer. */
  async read(stretches: { buffer: GPUBuffer; index: number }[], floats: number): Promise<Float32Array> {
    const bytes = 4 * floats;
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const staging = this.gpu.createBuffer({ size: stretches.length * bytes, usage });
    try {
      const encoder = this.gpu.createCommandEncoder();
      stretches.forEach(({ buffer, index }, place) =>
        encoder.copyBufferToBuffer(buffer, 4 * index, staging, place * bytes, bytes),
      );
      this.gpu.queue.submit([encoder.finish()]);
      await staging.mapAsync(GPUMapMode.READ).catch((error: unknown) => (this.fault ??= messageOf(error)));
      this.assertWell();
      return new Float32Array(staging.getMappedRange().slice(0));
    } finally {
      staging.destroy();
    }
  }
}

/** Every output stays on the device. A node that would fall back to the CPU is an error. */
export function openSession(ort: Runtime, { model }: Graph): Promise<Ort.InferenceSession> {
  return ort.InferenceSession.create(model, {
    executionProviders: ['webgpu'],
    preferredOutputLocation: 'gpu-buffer',
    extra: {
      session: { disable_cpu_ep_fallback: '1' },
      // These fuse 4-bit products into kernels that need more than the 8 bindings that WebGPU guarantees.
      optimization: { disable_specified_optimizers: 'MatMulNBitsQkvFusion;MatMulNBitsMlpFusion' },
    },
  }).catch((cause: unknown) => {
    throw new Error(`WebGPU could not take the model (${messageOf(cause)}). Choose the WASM backend.`, { cause });
  });
}
