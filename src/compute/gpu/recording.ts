import type { Device } from './gpu';

/** The methods that put work into a command buffer. */
const ENCODER_METHODS = ['beginComputePass', 'copyBufferToBuffer', 'clearBuffer'];
const PASS_METHODS = ['setPipeline', 'setBindGroup', 'dispatchWorkgroups', 'dispatchWorkgroupsIndirect', 'end'];

type Methods = Record<string, (...given: unknown[]) => unknown>;
interface Call {
  isOfPass: boolean;
  method: string;
  given: unknown[];
}

/**
 * Does `run`, and returns a function that submits the same commands again, on the same buffers. Working out a graph's
 * commands costs the runtime far more than issuing them. Its own graph capture refuses attention with a mask.
 */
export async function record(device: Device, run: () => Promise<unknown>): Promise<() => void> {
  const { gpu } = device;
  const submissions = watchEncoders(gpu);
  keepUniforms(device);
  await run().finally(() => {
    for (const method of ['createCommandEncoder', 'createBindGroup']) Reflect.deleteProperty(gpu, method);
    Reflect.deleteProperty(gpu.queue, 'writeBuffer');
  });
  // As several submissions, since a driver resets a GPU that spends seconds on one.
  return () => {
    for (const calls of submissions) {
      device.submit((encoder) => {
        let pass: unknown;
        for (const { isOfPass, method, given } of calls) {
          const made = ((isOfPass ? pass : encoder) as Methods)[method](...given);
          if (method === 'beginComputePass') pass = made;
        }
      });
    }
  };
}

/** A list that fills with each new encoder's calls. */
function watchEncoders(gpu: GPUDevice): Call[][] {
  const submissions: Call[][] = [];
  const watch = (object: unknown, calls: Call[], isOfPass: boolean) => {
    const methods = object as Methods;
    for (const method of isOfPass ? PASS_METHODS : ENCODER_METHODS) {
      const original = methods[method].bind(object);
      methods[method] = (...given) => {
        calls.push({ isOfPass, method, given });
        const made = original(...given);
        if (method === 'beginComputePass') watch(made, calls, true);
        return made;
      };
    }
  };
  const createEncoder = gpu.createCommandEncoder.bind(gpu);
  gpu.createCommandEncoder = (descriptor) => {
    const encoder = createEncoder(descriptor);
    watch(encoder, submissions[submissions.push([]) - 1], false);
    return encoder;
  };
  return submissions;
}

/** The runtime reuses its uniform buffers within a run, so each of its writes goes to a buffer of ours instead. */
function keepUniforms(device: Device): void {
  const { gpu } = device;
  const [write, createBindGroup] = [gpu.queue.writeBuffer.bind(gpu.queue), gpu.createBindGroup.bind(gpu)];
  const substitutes = new Map<GPUBuffer, GPUBuffer>();
  gpu.queue.writeBuffer = (buffer, ...rest) => {
    if (buffer.usage & GPUBufferUsage.UNIFORM) substitutes.set(buffer, device.buffer(buffer.size, buffer.usage));
    write(substitutes.get(buffer) ?? buffer, ...rest);
  };
  gpu.createBindGroup = (descriptor) => {
    const entries = descriptor.entries.map(({ binding, resource }) => {
      const own = resource as GPUBufferBinding;
      return { binding, resource: { ...own, buffer: substitutes.get(own.buffer) ?? own.buffer } };
    });
    return createBindGroup({ ...descriptor, entries });
  };
}
