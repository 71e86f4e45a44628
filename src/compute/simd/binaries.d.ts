// The build writes binaries.js from the assembly folder: the kernels in base 64, with and without relaxed SIMD.
export const relaxed: string;
export const plain: string;
