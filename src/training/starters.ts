import { TASKS, type TaskName } from '../tasks/registry';
import type { Recipe } from './recipe';

export const MODEL_SIZES = {
  small: { width: 48, layers: 2, heads: 3, learningRate: 0.006 },
  medium: { width: 64, layers: 4, heads: 4, learningRate: 0.003 },
  large: { width: 128, layers: 6, heads: 8, learningRate: 0.0015 },
} satisfies Record<string, Partial<Recipe>>;
export type ModelSize = keyof typeof MODEL_SIZES;

const DEFAULT_TASK: TaskName = 'sequence';

const DEEPER = { layers: 3, learningRate: 0.003, steps: 3000 };

/** Each has types that a model this small was seen to learn. */
const STARTERS: Record<TaskName, Partial<Recipe>> = {
  sequence: { types: [1, 3, 4] },
  parity: { types: [1, 2], seen: [1, 8], span: [1, 16], steps: 2500 },
  addition: { types: [1, 4, 5], seen: [1, 3], span: [1, 6], steps: 3000 },
  'variable-chain': { ...DEEPER, types: [4], seen: [1, 4], span: [1, 8], scratchpad: true },
  brackets: { ...DEEPER, types: [1, 3], seen: [1, 4], span: [1, 8] },
  'key-lookup': { ...DEEPER, types: [4], seen: [3, 5], span: [3, 12], scratchpad: true },
  'premise-selection': { ...MODEL_SIZES.medium, seen: [0, 4], span: [0, 7], steps: 4000, batchTokens: 1024 },
};

/** Where training on a task starts from. docs/training.md has what each reaches. */
export function starterRecipe(task: TaskName = DEFAULT_TASK): Recipe {
  return structuredClone({
    version: 1,
    task,
    seed: 1,
    types: TASKS[task].types.map(({ type }) => type),
    regime: 'custom',
    span: [1, 10],
    heldOut: 3,
    seen: [1, 5],
    baseSize: 2,
    scratchpad: false,
    prompt: 'baseline',
    studyCount: 2,
    encoding: 'rope',
    ...MODEL_SIZES.small,
    steps: 750,
    batchTokens: 512,
    weightDecay: 0.1,
    ...STARTERS[task],
  });
}
