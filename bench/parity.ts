import { readFileSync } from 'node:fs';
import { openModel } from '../e2e/support/node-engine';
import { completeInPage } from '../e2e/support/page-engine';
import { agreement, answersOf, requestsOf, type Reference } from '../e2e/support/reference';
import type { ModelFolder } from '../src/cli/model-folder';
import { serveApp } from '../src/cli/server';
import type { Bits } from '../src/compute/matrix';
import type { DecodeRequest } from '../src/inference/request';
import { TokenTree } from '../src/inference/token-tree';
import { DEFAULT_HUB } from '../src/model/sources/model-id';
import { argMax, logSumExp, mean } from '../src/stats/series';
import { withPage } from './page';
import { parityPrompts } from './parity-prompts';
import { runReference, scratchFile } from './python';

interface Model {
  folder: ModelFolder;
  adapter?: ModelFolder;
}

const MAX_TOKENS = 16;
const TOLERANCE = 1e-3;

/** Compares the engine with transformers, batched with one by one, and WebGPU with WASM, on a real model. */
export async function measureParity(folder: ModelFolder, skipped: string[], adapter?: ModelFolder): Promise<void> {
  const [referencePath, logitsPath] = [scratchFile('reference.json'), scratchFile('logits.f32')];
  const prompts = scratchFile('prompts.json', JSON.stringify(parityPrompts()));
  runReference('greedy.py', (adapter ?? folder).path, prompts, String(MAX_TOKENS), referencePath, logitsPath);
  const reference = JSON.parse(readFileSync(referencePath, 'utf8')) as Reference;
  await compareInPage({ folder, adapter }, reference, !skipped.includes('no-webgpu'));
  const logits = new Float32Array(Uint8Array.from(readFileSync(logitsPath)).buffer);
  for (const bits of [8, 4] as const)
    console.log(JSON.stringify({ bits, ...(await divergence({ folder, adapter }, bits, reference, logits)) }));
}

async function compareInPage(model: Model, reference: Reference, withWebGpu: boolean): Promise<void> {
  const server = await serveApp({ appDirectory: 'dist/app', port: 0, hub: DEFAULT_HUB, ...model });
  const { folder: source, adapter } = server.settings;
  if (!source) throw new Error('The server offers no model.');
  await withPage(server.url, async (page) => {
    const complete = (backend: 'wasm' | 'webgpu', bits: Bits, requests: DecodeRequest[]) =>
      completeInPage(page, { source, adapter, bits, backend }, requests);
    const check = (name: string, result: ReturnType<typeof agreement>) => {
      console.log(JSON.stringify({ check: name, ...result }));
      if (result.same < result.of || !(result.layerError <= TOLERANCE)) process.exitCode = 1;
    };
    const requests = requestsOf(reference);
    const { info, answers } = await complete('wasm', 32, requests);
    check('unquantized WASM against transformers', agreement(answers, answersOf(reference), info.layers));

    // Few and short, since WebGPU may be a software adapter.
    const few = requests.slice(4, 9).map((request) => ({ ...request, maxTokens: 4 }));
    const batched = (await complete('wasm', 8, few)).answers;
    const alone = [];
    for (const request of few) alone.push(...(await complete('wasm', 8, [request])).answers);
    check('8-bit batched against one by one', agreement(batched, alone, info.layers));
    if (!withWebGpu) return;
    const gpu = await complete('webgpu', 8, few);
    check(`8-bit WebGPU (${gpu.info.backend.device}) against WASM`, agreement(gpu.answers, batched, info.layers));
  }).finally(() => server.close());
}

/** KL(transformers ‖ ours) in nats, and top-1 agreement, at each token of transformers' own answers. */
async function divergence({ folder, adapter }: Model, bits: Bits, { cases }: Reference, expectedLogits: Float32Array) {
  const { network, architecture } = await openModel(folder, bits, adapter);
  const { vocabulary } = architecture;
  const divergences: number[] = [];
  let agreeing = 0;
  for (const { promptTokens, tokens } of cases) {
    const tree = new TokenTree(architecture);
    const branch = tree.open(promptTokens);
    for (const token of tokens.slice(0, -1)) tree.extend(branch, [token]);
    void network.step(tree.pack(Infinity).step);
    for (const ours of network.device.allLogits([...tokens.keys()])) {
      const theirs = expectedLogits.subarray(divergences.length * vocabulary, (divergences.length + 1) * vocabulary);
      const [ourTotal, theirTotal] = [logSumExp(ours), logSumExp(theirs)];
      divergences.push(
        theirs.reduce(
          (total, logit, token) => total + Math.exp(logit - theirTotal) * (logit - theirTotal - ours[token] + ourTotal),
          0,
        ),
      );
      agreeing += Number(argMax(ours) === argMax(theirs));
    }
  }
  return {
    tokens: divergences.length,
    meanKl: mean(divergences),
    maxKl: Math.max(...divergences),
    top1: agreeing / divergences.length,
  };
}
