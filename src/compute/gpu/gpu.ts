import type * as Ort from 'onnxruntime-web';
import { messageOf } from '../../text/errors';
import { Interruption } from '../../workers/interruption';
import { roundUp } from '../simd/heap';
import { GpuFault, GpuFull } from './adapter';
import type { Graph } from './graphs';

export type Runtime = typeof Ort;

const NUDGE_MS = 2;

/** The runtime's GPU device. A failing GPU returns zeros and does not throw, so its errors are collected here. */
export class Gpu {
  private fault: Error | undefined;
  private isLost = false;
  private readonly buffers = new Set<GPUBuffer>();
  private readonly others = new Map<string, Ort.InferenceSession>();

  private constructor(
    readonly ort: Runtime,
    readonly device: GPUDevice,
    readonly sessions: Record<'body' | 'head', Ort.InferenceSession>,
  ) {
    device.addEventListener('uncapturederror', ({ error }) => this.note(error));
    void device.lost.then(() => (this.isLost = true));
  }

  /** The runtime makes its own device with its first session: given ours, it cannot keep the cache on it. */
  static async open(ort: Runtime, graphs: Record<'body' | 'head', Graph>): Promise<Gpu> {
    const body = await openSession(ort, graphs.body);
    const head = await openSession(ort, graphs.head).catch(async (error: unknown) => {
      await body.release();
      throw error;
    });
    return new Gpu(ort, await ort.env.webgpu.device, { body, head });
  }

  /** Zeros, which by default kernels and copies can read and write. */
  buffer(bytes: number, usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST): GPUBuffer {
    const buffer = this.device.createBuffer({ size: roundUp(bytes, 16), usage });
    this.buffers.add(buffer);
    return buffer;
  }

  /** Commands that are already submitted still get to use them. */
  free(...buffers: GPUBuffer[]): void {
    for (const buffer of buffers) if (this.buffers.delete(buffer)) buffer.destroy();
  }

  tensor(buffer: GPUBuffer, dims: number[], dataType: 'float32' | 'int32' | 'uint8' | 'uint4' = 'float32'): Ort.Tensor {
    // The runtime takes 4-bit buffers, which its types leave out.
    return this.ort.Tensor.fromGpuBuffer(buffer, { dataType: dataType as Ort.Tensor.GpuBufferDataTypes, dims });
  }

  submit(encode: (encoder: GPUCommandEncoder) => void): void {
    const encoder = this.device.createCommandEncoder();
    encode(encoder);
    this.device.queue.submit([encoder.finish()]);
  }

  /** Encodes one run of a kernel of our own, whose bindings are the buffers in their order. */
  dispatch(encoder: GPUCommandEncoder, kernel: GPUComputePipeline, buffers: GPUBuffer[], groups: number): void {
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    const pass = encoder.beginComputePass();
    pass.setPipeline(kernel);
    pass.setBindGroup(0, this.device.createBindGroup({ layout: kernel.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(groups);
    pass.end();
  }

  kernel(code: string, constants: Record<string, number>): GPUComputePipeline {
    const module = this.device.createShaderModule({ code });
    return this.device.createComputePipeline({ layout: 'auto', compute: { module, constants } });
  }

  /** Throws `GpuFull` if the device has no room for the buffers that `allocate` makes. */
  async reserve<T>(allocate: () => T): Promise<T> {
    this.device.pushErrorScope('out-of-memory');
    const allocated = allocate();
    const error = await this.wait(this.device.popErrorScope());
    if (error) this.note(error);
    this.assertWell();
    return allocated;
  }

  assertWell(): void {
    if (this.fault instanceof GpuFull) throw this.fault;
    if (this.isLost) throw new Interruption('The GPU device was lost. Try again, or choose the WASM backend.');
    if (this.fault) throw this.fault;
  }

  /** Waits for the queue, so that work and uploads do not pile up in it. */
  async settle(): Promise<void> {
    await this.wait(this.device.queue.onSubmittedWorkDone());
  }

  /** Firefox looks for finished work every 100 ms and at each submit, so empty submits keep it looking. */
  async wait<T>(finished: Promise<T>): Promise<T | undefined> {
    const nudges = setInterval(() => this.device.queue.submit([]), NUDGE_MS);
    const value = await finished.catch((error: unknown) => {
      this.note({ message: messageOf(error) });
      return undefined;
    });
    clearInterval(nudges);
    this.assertWell();
    return value;
  }

  async replaceBody(graph: Graph): Promise<void> {
    const { body } = this.sessions;
    this.sessions.body = await openSession(this.ort, graph);
    await body.release();
  }

  /** Graphs of the same bytes share one. */
  async sessionOf(graph: Graph): Promise<Ort.InferenceSession> {
    const key = graph.model.join();
    const session = this.others.get(key) ?? (await openSession(this.ort, graph));
    this.others.set(key, session);
    return session;
  }

  /** With the last session, the runtime gives up its device too. */
  async release(): Promise<void> {
    for (const session of [...Object.values(this.sessions), ...this.others.values()]) await session.release();
    this.free(...this.buffers);
  }

  private note(error: { message: string }): void {
    const [cause] = error.message.split('\n');
    this.fault ??= error instanceof GPUOutOfMemoryError ? new GpuFull() : new GpuFault(`The GPU failed (${cause}).`);
  }
}

/** Every output stays on the device. A node that would fall back to the CPU is an error. */
function openSession(ort: Runtime, { model }: Graph): Promise<Ort.InferenceSession> {
  return ort.InferenceSession.create(model, {
    // Recorded commands name the runtime's working buffers, and in this mode it never destroys one.
    executionProviders: [{ name: 'webgpu', storageBufferCacheMode: 'simple' }],
    preferredOutputLocation: 'gpu-buffer',
    extra: {
      // Otherwise Intel's products add their parts atomically, in an order that changes from run to run.
      session: { disable_cpu_ep_fallback: '1', use_deterministic_compute: '1' },
      // These fuse 4-bit products into kernels that need more than the 8 bindings that WebGPU guarantees.
      optimization: { disable_specified_optimizers: 'MatMulNBitsQkvFusion;MatMulNBitsMlpFusion' },
    },
  }).catch((cause: unknown) => {
    throw new Error(`the runtime could not take the model: ${messageOf(cause)}`, { cause });
  });
}
