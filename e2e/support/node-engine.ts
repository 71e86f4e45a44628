import * as ort from 'onnxruntime-web';
import { WASM_LIMITS, WASM_MEMORY } from '../../src/engine/backend';
import { Decoder } from '../../src/engine/decoding/decoder';
import type { Completion, DecodeRequest } from '../../src/engine/decoding/request';
import { Network, type Runtime } from '../../src/engine/graph/network';
import type { Bits } from '../../src/engine/model/matrix';
import { Tokenizer } from '../../src/engine/model/tokenizer';
import { inspectCheckpoint } from '../../src/engine/sources/checkpoint';
import { blobFiles, type ModelFiles } from '../../src/engine/sources/files';

export const WASM: Runtime = { ort, provider: 'wasm' };

export function filesOf(buffers: Record<string, Buffer<ArrayBuffer>>): ModelFiles {
  return blobFiles(
    'fixture',
    Object.fromEntries(Object.entries(buffers).map(([name, bytes]) => [name, new Blob([bytes])])),
  );
}

/** The engine's parts in Node, without the page. */
export async function openModel(files: ModelFiles, bits: Bits, runtime = WASM) {
  const checkpoint = await inspectCheckpoint(files, bits, WASM_MEMORY);
  const { architecture } = checkpoint;
  const { documents, weights } = await checkpoint.read();
  const network = await Network.create(architecture, weights, runtime);
  const tokenizer = new Tokenizer(documents);
  async function complete(requests: DecodeRequest[], limits = WASM_LIMITS) {
    const decoder = new Decoder(network, tokenizer, limits);
    for (const request of requests) decoder.submit(request);
    const completions: Completion[] = [];
    let steps = 0;
    for (; decoder.unfinished > 0; steps++) completions.push(...(await decoder.step()));
    return { completions, steps, tokensComputed: decoder.tokensComputed };
  }
  return { architecture, network, tokenizer, complete };
}
