import type { Bits } from '../../src/compute/matrix';
import type { WasmDevice } from '../../src/compute/wasm/wasm-device';
import { WASM_MEMORY } from '../../src/inference/backends/backend';
import { Decoder, type DecodeOptions } from '../../src/inference/decoder';
import type { Inspection } from '../../src/inference/inspector';
import type { NativeCompletion, DecodeRequest } from '../../src/inference/request';
import { TokenTree } from '../../src/inference/token-tree';
import { wasmNetwork, type Network } from '../../src/model/network';
import { inspectAdapter } from '../../src/model/sources/adapter';
import { inspectCheckpoint } from '../../src/model/sources/checkpoint';
import { blobFiles, blobsOf, type ModelFiles } from '../../src/model/sources/files';
import { Tokenizer } from '../../src/model/tokenizer';
import type { Layout } from '../../src/model/weights';

export function filesOf(buffers: Record<string, Uint8Array<ArrayBuffer>>): ModelFiles {
  return blobFiles('fixture', blobsOf(buffers));
}

/** The engine's parts in Node, on one thread and without the page. */
export function openModel(files: ModelFiles, bits: Bits, adapterFiles?: ModelFiles) {
  return openModelOn((layout) => wasmNetwork(layout), files, bits, adapterFiles);
}

export async function openModelOn<Opened extends Network>(
  open: (layout: Layout) => Promise<Opened> | Opened,
  files: ModelFiles,
  bits: Bits,
  adapterFiles?: ModelFiles,
) {
  const checkpoint = await inspectCheckpoint(files, bits, WASM_MEMORY);
  const { layout, read } = adapterFiles ? await inspectAdapter(adapterFiles, checkpoint) : checkpoint;
  const network = await open(layout);
  const tokenizer = new Tokenizer(await read((name, matrix) => network.put(name, matrix)));
  async function complete(requests: DecodeRequest[], decoding?: DecodeOptions) {
    const decoder = new Decoder(network, tokenizer, decoding);
    for (const request of requests) decoder.submit(request);
    const completions: NativeCompletion[] = [];
    while (decoder.unfinished > 0) completions.push(...(await decoder.step()));
    return { completions, ...decoder.effort };
  }
  async function inspect(inspections: Inspection[], decoding?: DecodeOptions) {
    const decoder = new Decoder(network, tokenizer, decoding);
    for (const inspection of inspections) decoder.inspector.submit(inspection);
    while (decoder.unfinished > 0) await decoder.step();
    return decoder.inspector.take();
  }
  return { architecture: layout.architecture, network, tokenizer, complete, inspect };
}

/** From a pass of its own, with nothing shared or cached. */
export function logitsAfter(network: Network<WasmDevice>, tokens: number[]): Float32Array {
  const tree = new TokenTree(network.architecture);
  tree.open(tokens);
  void network.step(tree.pack(Infinity).step);
  return network.device.allLogits([0])[0].slice();
}
