import type { Gpu } from './gpu';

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
export async function record(gpu: Gpu, run: () => Promise<unknown>): Promise<() => void> {
  const { device } = gpu;
  const submissions = watchEncoders(device);
  keepUniforms(gpu);
  await run().finally(() => {
    for (const method of ['createCommandEncoder', 'createBindGroup']) Reflect.deleteProperty(device, method);
    Reflect.deleteProperty(device.queue, 'writeBuffer');
  });
  // As several submissions, since a driver resets a GPU that spends seconds on one.
  return () => {
    for (const calls of submissions) {
      gpu.submit((encoder) => {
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
function watchEncoders(device: GPUDevice): Call[][] {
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
  const createEncoder = device.createCommandEncoder.bind(device);
  device.createCommandEncoder = (descriptor) => {
    const encoder = createEncoder(descriptor);
    watch(encoder, submissions[submissions.push([]) - 1], false);
    return encoder;
  };
  return submissions;
}

/** The runtime reuses its uniform buffers within a run, so each of its writes goes to a buffer of ours instead. */
function keepUniforms(gpu: Gpu): void {
  const { device } = gpu;
  const write = device.queue.writeBuffer.bind(device.queue);
  const createBindGroup = device.createBindGroup.bind(device);
  const substitutes = new Map<GPUBuffer, GPUBuffer>();
  device.queue.writeBuffer = (buffer, ...rest) => {
    if (buffer.usage & GPUBufferUsage.UNIFORM) substitutes.set(buffer, gpu.buffer(buffer.size, buffer.usage));
    write(substitutes.get(buffer) ?? buffer, ...rest);
  };
  device.createBindGroup = (descriptor) => {
    const entries = descriptor.entries.map(({ binding, resource }) => {
      const bound = resource as GPUBufferBinding;
      return { binding, resource: { ...bound, buffer: substitutes.get(bound.buffer) ?? bound.buffer } };
    });
    return createBindGroup({ ...descriptor, entries });
  };
}
