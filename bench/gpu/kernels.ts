// Which shaders the runtime makes, and a way to make it take the GPU for another vendor's.

/** By source, each shader's name. The runtime writes one kernel in several variants. */
export type Kernels = Map<string, string>;

/** The names that Chromium gives such a GPU, and the sizes of its subgroups. */
export const VENDORS = [
  { vendor: 'intel', architecture: 'gen-12lp', subgroupMinSize: 8, subgroupMaxSize: 32 },
  { vendor: 'intel', architecture: 'xe-2lpg', subgroupMinSize: 16, subgroupMaxSize: 32 },
  { vendor: 'amd', architecture: 'rdna-3', subgroupMinSize: 32, subgroupMaxSize: 64 },
  { vendor: 'apple', architecture: 'metal-3', subgroupMinSize: 32, subgroupMaxSize: 32 },
  { vendor: 'nvidia', architecture: 'ampere', subgroupMinSize: 32, subgroupMaxSize: 32 },
  { vendor: 'qualcomm', architecture: 'adreno-7xx', subgroupMinSize: 64, subgroupMaxSize: 128 },
];
export type Vendor = (typeof VENDORS)[number];

/** Devices that `work` opens say this of themselves. */
export async function presentedAs<T>(info: Partial<Vendor>, work: () => Promise<T>): Promise<T> {
  const { prototype } = GPUAdapterInfo;
  const honest = Object.getOwnPropertyDescriptors(prototype);
  for (const [name, value] of Object.entries(info)) Object.defineProperty(prototype, name, { value });
  return work().finally(() => Object.defineProperties(prototype, honest));
}

/** The kernels that `work` dispatches. */
export async function kernelsOf(work: () => Promise<unknown>): Promise<Kernels> {
  const kernels: Kernels = new Map();
  const sources = new WeakMap<object, string>();
  /* eslint-disable @typescript-eslint/unbound-method -- each is called with its receiver */
  const { createShaderModule, createComputePipeline, createComputePipelineAsync, createBindGroup } =
    GPUDevice.prototype;
  const { setPipeline, setBindGroup } = GPUComputePassEncoder.prototype;
  /* eslint-enable @typescript-eslint/unbound-method */
  const noted = <Made extends object>(made: Made, source = '') => {
    sources.set(made, source);
    return made;
  };
  let running = '';
  let named = '';
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    return noted(createShaderModule.call(this, descriptor), descriptor.code);
  };
  GPUDevice.prototype.createComputePipeline = function (descriptor) {
    return noted(createComputePipeline.call(this, descriptor), sources.get(descriptor.compute.module));
  };
  GPUDevice.prototype.createComputePipelineAsync = async function (descriptor) {
    return noted(await createComputePipelineAsync.call(this, descriptor), sources.get(descriptor.compute.module));
  };
  // The runtime puts a kernel's name on its bind groups alone.
  GPUDevice.prototype.createBindGroup = function (descriptor) {
    return noted(createBindGroup.call(this, descriptor), descriptor.label);
  };
  const note = () => {
    if (!running || !named) return;
    // Concat is written anew for each number of inputs.
    kernels.set(named === 'Concat' ? named : running, named);
    running = named = '';
  };
  GPUComputePassEncoder.prototype.setPipeline = function (pipeline) {
    running = sources.get(pipeline) ?? '';
    note();
    setPipeline.call(this, pipeline);
    return undefined;
  };
  GPUComputePassEncoder.prototype.setBindGroup = function (...given: [number, GPUBindGroup, ...unknown[]]) {
    named = sources.get(given[1]) || 'Summarise';
    note();
    Reflect.apply(setBindGroup, this, given);
    return undefined;
  };
  await work().finally(() => {
    const creators = { createShaderModule, createComputePipeline, createComputePipelineAsync, createBindGroup };
    Object.assign(GPUDevice.prototype, creators);
    Object.assign(GPUComputePassEncoder.prototype, { setPipeline, setBindGroup });
  });
  return kernels;
}

/** The names of those that have a variant which `met` lacks. */
export function namesOutside(kernels: Kernels, met: Kernels = new Map()): string[] {
  return [...new Set([...kernels].filter(([source]) => !met.has(source)).map(([, name]) => name))].sort();
}
