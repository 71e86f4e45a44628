import loader from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url';
import binary from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url';
import * as ort from 'onnxruntime-web/webgpu';

ort.env.wasm.wasmPaths = { mjs: new URL(loader, location.href), wasm: new URL(binary, location.href) };

export { ort };
