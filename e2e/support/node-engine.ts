import * as ort from 'onnxruntime-web';
import { WASM_LIMITS, WASM_MEMORY } from '../../src/engine/backend';
import { Decoder } from '../../src/engine/decoding/decoder';
import type { Completion, DecodeRequest } from '../../src/engine/decoding/request';
import { TokenTree } from '../../src/engine/decoding/token-tree';
import { Network, type Runtime } from '../../src/engine/graph/network';
import type { Bits } from '../../src/engine/model/matrix';
import { Tokenizer } from '../../src/engine/model/tokenizer';
import { inspectAdapter } from '../../src/engine/sources/adapter';
import { inspectCheckpoint } from '../../src/engine/sources/checkpoint';
import { blobFiles, blobsOf, type ModelFiles } from '../../src/engine/sources/files';

export const WASM: Runtime = { ort, provider: 'wasm' };

export function filesOf(buffers: Record<string, Uint8Array<ArrayBuffer>>): ModelFiles {
  return blobFiles('fixture', blobsOf(buffers));
}

/** The engine's parts in Node, without the page. */
export async function openModel(files: ModelFiles, bits: Bits, runtime = WASM, adapterFiles?: ModelFiles) {
  const checkpoint = await inspectCheckpoint(files, bits, WASM_MEMORY);
  const base = { architecture: checkpoint.architecture, ...(await checkpoint.read()) };
  const adapter = adapterFiles && (await inspectAdapter(adapterFiles, base.architecture, bits));
  const { architecture, documents, weights } = (await adapter?.apply(base)) ?? base;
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

/** From a pass of its own, with nothing shared or cached. */
export async function logitsAfter(network: Network, tokens: number[]): Promise<Float32Array> {
  const tree = new TokenTree(Infinity);
  tree.open(tokens);
  return (await network.logits((await network.step(tree.pack(Infinity).step)).map(({ final }) => final)))[0];
}
