import type { Bits } from '../../compute/matrix';
import { readArchitecture, type Architecture } from '../../model/architecture';
import { putSeededWeights } from '../../model/seeded-weights';
import { layoutOf } from '../../model/weights';
import { integers, median } from '../../stats/series';
import { TokenTree } from '../token-tree';
import type { Ladder } from './ladder';

/** One block of Qwen2.5-0.5B. */
const TIMED = {
  model_type: 'qwen2',
  hidden_size: 896,
  intermediate_size: 4864,
  num_hidden_layers: 1,
  num_attention_heads: 14,
  num_key_value_heads: 2,
  vocab_size: 512,
  tie_word_embeddings: true,
};
/** The first steps compile kernels and start threads. */
const STEPS = { warmUp: 3, timed: 5 };

/** The multiply-adds of one token that attends to `seen` others, without the head. */
export function tokenWork(
  { layers, width, mlpWidth, heads, keyValueHeads, headWidth }: Architecture,
  seen: number,
): number {
  return layers * (width * (2 * (heads + keyValueHeads) * headWidth + 3 * mlpWidth) + 2 * seen * heads * headWidth);
}

/** Multiply-adds a second in full steps, on the backend that a model would get. It downloads no model. */
export async function deviceSpeed(ladder: Ladder, bits: Bits): Promise<number> {
  const layout = layoutOf(readArchitecture(TIMED), bits);
  const { network } = await ladder.open(layout);
  try {
    await putSeededWeights(network, layout);
    const { stepTokens } = network.device.limits;
    const seconds = [];
    while (seconds.length < STEPS.warmUp + STEPS.timed) {
      const tree = new TokenTree();
      // Every token is read, so that none is spared the last block's work.
      tree.replay(integers(1, stepTokens), integers(0, stepTokens - 1), []);
      const { step } = tree.pack(Infinity);
      const start = performance.now();
      await network.step(step);
      await network.device.settle();
      seconds.push((performance.now() - start) / 1000);
    }
    return (stepTokens * tokenWork(layout.architecture, stepTokens / 2)) / median(seconds.slice(STEPS.warmUp));
  } finally {
    await network.device.release();
  }
}
