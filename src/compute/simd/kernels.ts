import { plain, relaxed } from './binaries.js';

export const KERNELS = [
  'attend',
  'placeHeads',
  'multiply',
  'tileInputs',
  'gate',
  'normalise',
  'normaliseHeads',
  'summarise',
  'attendBack',
  'gatherHeads',
  'addOuter',
  'multiplyBack',
  'addRows',
  'crossEntropy',
  'gateBack',
  'normaliseBack',
  'scaleSlopes',
] as const;
export type KernelName = (typeof KERNELS)[number];
export type Kernel = (task: number, scratch: number, ...parameters: number[]) => void;

let compiled: WebAssembly.Module | undefined;

export function kernelModule(): WebAssembly.Module {
  const [faster, other] = [relaxed, plain].map((text) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)));
  return (compiled ??= new WebAssembly.Module(WebAssembly.validate(faster) ? faster : other));
}

export function kernelsOn(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernel[] {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  return KERNELS.map((name) => exports[name] as Kernel);
}
