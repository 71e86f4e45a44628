import { POSITION_ENCODINGS } from '../../src/model/positions';
import type { Recipe } from '../../src/training/recipe';
import { starterRecipe } from '../../src/training/starters';

/** Ten steps of a very small model for each encoding. PyTorch's results for them are fixtures. */
export const TWIN_CASES: Recipe[] = POSITION_ENCODINGS.map((encoding) => ({
  ...starterRecipe('parity'),
  ...(encoding === 'coupled' && { types: [2, 4] }),
  seen: [1, 4],
  span: [1, 6],
  encoding,
  width: 16,
  heads: 2,
  steps: 10,
  batchTokens: 96,
}));
