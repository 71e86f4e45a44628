import type { Runtime } from './gpu';

/** A function's variable with a type and no value. */
const UNSET_VARIABLE = /^([ \t]+var \w+ ?: ?([^=;\n]+));/gm;

/**
 * WGSL zeroes such a variable on every pass of a loop, and Dawn's Vulkan compiler does it only once. The runtime's
 * flash attention for subgroups relies on the rule.
 */
export function withExplicitZeros(shader: string): string {
  return shader.replace(UNSET_VARIABLE, '$1 = $2();');
}

/**
 * The runtime has no option for its shaders or its device's features, so WebGPU is wrapped. Returns what sets whether
 * its next device has subgroups.
 */
export function prepareRuntime(ort: Runtime): (subgroups: boolean) => void {
  let usesSubgroups = true;
  /* eslint-disable @typescript-eslint/unbound-method -- each is called with its receiver */
  const { requestDevice } = GPUAdapter.prototype;
  const { createShaderModule } = GPUDevice.prototype;
  /* eslint-enable @typescript-eslint/unbound-method */
  GPUAdapter.prototype.requestDevice = function (descriptor) {
    const asked = [...(descriptor?.requiredFeatures ?? [])];
    const requiredFeatures = asked.filter((name) => usesSubgroups || !name.includes('subgroup'));
    return requestDevice.call(this, { ...descriptor, requiredFeatures });
  };
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    return createShaderModule.call(this, { ...descriptor, code: withExplicitZeros(descriptor.code) });
  };
  ort.env.logLevel = 'error';
  ort.env.wasm.numThreads = 1;
  return (subgroups) => (usesSubgroups = subgroups);
}
