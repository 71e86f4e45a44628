// llama.cpp in the browser. It runs in the benchmark's page.
import { LoggerWithoutDebug, Wllama } from './node_modules/@wllama/wllama/esm/index.js';

let wllama;

export async function load({ backend, threads }) {
  const paths = { default: new URL('node_modules/@wllama/wllama/esm/wasm/wllama.wasm', location.href).href };
  wllama = new Wllama(paths, { logger: LoggerWithoutDebug, suppressNativeLog: true });
  wllama.setCompat(null);
  await wllama.loadModelFromUrl(new URL('exports/model.gguf', location.href).href, {
    n_ctx: 2048,
    n_parallel: 1,
    n_threads: threads,
    n_gpu_layers: backend === 'webgpu' ? 999 : 0,
  });
}

export function complete(request) {
  return wllama.createCompletion(request);
}
