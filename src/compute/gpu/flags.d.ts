// TypeScript's DOM library has WebGPU's interfaces, but not its flags.
declare const GPUBufferUsage: Record<'MAP_READ' | 'COPY_SRC' | 'COPY_DST' | 'UNIFORM' | 'STORAGE', number>;
declare const GPUMapMode: Record<'READ', number>;
