import { TASKS, taskSetting, type TaskName } from '../tasks/registry';
import type { Recipe } from './recipe';

export const MODEL_SIZES = {
  small: { width: 48, layers: 2, heads: 3, learningRate: 0.006 },
  medium: { width: 64, layers: 4, heads: 4, learningRate: 0.003 },
  large: { width: 128, layers: 6, heads: 8, learningRate: 0.0015 },
} satisfies Record<string, Partial<Recipe>>;
export type ModelSize = keyof typeof MODEL_SIZES;

export const FIRST_TO_TRAIN: TaskName = 'sequence';

/** Where training on a task starts from. docs/training.md has what each reaches. */
export function starterRecipe(task: TaskName = FIRST_TO_TRAIN, encoding: Recipe['encoding'] = 'rope'): Recipe {
  return structuredClone({
    version: 1,
    ...taskSetting(task),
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
    encoding,
    ...MODEL_SIZES.small,
    steps: 750,
    batchTokens: 512,
    weightDecay: 0.1,
    ...TASKS[task].starter,
    ...(encoding === 'coupled' && TASKS[task].coupling?.starter),
  });
}
