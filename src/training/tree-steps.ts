import type { BatchLimits } from '../compute/device';
import type { TrainingStep } from '../compute/operations';
import { TokenTree, type Branch, type TreeShape } from '../inference/token-tree';
import { sum } from '../stats/series';
import type { Example } from './setup';

/** A step grows to this while its examples mostly repeat what it holds. */
const SHARING_TOKENS = 1024;

/** A batch as a few steps whose gradients add up to its own. Neighbours that start alike share those tokens. */
export function treeSteps(
  examples: Example[],
  shape: TreeShape,
  { trainingTokens: { usual, most } }: Pick<BatchLimits, 'trainingTokens'>,
  shares = examples.every(({ positions }) => !positions),
): TrainingStep[] {
  const share = 1 / sum(examples.map(({ targets }) => targets.filter((target) => target >= 0).length));
  const parts: { tree: TokenTree; members: [Example, Branch][] }[] = [];
  for (const example of examples) {
    const { tokens } = example;
    if (tokens.length > most) {
      throw new Error(
        `A training example takes ${tokens.length} tokens, and this backend trains on at most ${most}. ` +
          'Use shorter lengths or instructions, fewer study examples or a smaller base.',
      );
    }
    let part = parts.at(-1);
    const cost = part?.tree.cost(tokens) ?? 0;
    const limit = 2 * cost < tokens.length ? Math.min(most, Math.max(usual, SHARING_TOKENS)) : usual;
    if (!part || part.tree.size + cost > limit)
      parts.push((part = { tree: new TokenTree(shape, shares), members: [] }));
    part.members.push([example, part.tree.open(tokens)]);
  }
  return parts.map(({ tree, members }) => {
    const step: TrainingStep = { ...tree.pack(Infinity).step, reads: [], targets: [], share };
    for (const [{ targets, positions }, branch] of members) {
      branch.forEach(({ slot = 0 }, place) => {
        if (positions) step.positions[slot] = positions[place];
        if (targets[place] < 0) return;
        step.reads.push(slot);
        step.targets.push(targets[place]);
      });
    }
    return step;
  });
}
