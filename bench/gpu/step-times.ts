import type { Runtime } from '../../src/compute/gpu/gpu';
import type { Bits } from '../../src/compute/matrix';
import { gpuNetwork } from '../../src/inference/backends/open-gpu';
import { TokenTree } from '../../src/inference/token-tree';
import type { Architecture } from '../../src/model/architecture';
import { putSeededWeights } from '../../src/model/seeded-weights';
import { layoutOf } from '../../src/model/weights';
import { integers, median } from '../../src/stats/series';

const STEP_TOKENS = [16, 32, 64, 128, 256];
const CACHED_TOKENS = [256, 1024, 3072];
const ANSWERS = 16;
const STEPS = { warmUp: 2, timed: 5 };

/** Step times by the step's size and the cache's, from which `batchLimits` can be set. Each step predicts 16 tokens. */
export async function* stepTimes(ort: Runtime, architecture: Architecture, bits: Bits, cachedTokens = CACHED_TOKENS) {
  const layout = layoutOf(architecture, bits);
  const network = await gpuNetwork(ort, layout);
  await putSeededWeights(network, layout);
  for (const cached of cachedTokens) {
    const tree = new TokenTree();
    const prompt = integers(1, cached).map((place) => place % 100);
    tree.open(prompt);
    while (tree.pending > 0) await network.step(tree.pack(network.device.limits.stepTokens).step);
    for (const tokens of STEP_TOKENS) {
      const times = [];
      while (times.length < STEPS.warmUp + STEPS.timed) {
        const branches = integers(1, ANSWERS).map((answer) =>
          tree.open([...prompt, ...new Array<number>(tokens / ANSWERS).fill(100 + ANSWERS * times.length + answer)]),
        );
        const start = performance.now();
        const { step } = tree.pack(tokens);
        await network.step(step);
        await network.predict(step.reads.map((_, read) => ({ read })));
        times.push(performance.now() - start);
        for (const branch of branches) tree.close(branch);
      }
      const ms = median(times.slice(STEPS.warmUp));
      yield { bits, cached, tokens, ms, tokensASecond: (1000 * tokens) / ms };
    }
  }
  await network.device.release();
}
