import { parseRecipe, type Recipe } from '../training/recipe';
import tinyLongToShort from '../../models/tiny-long-to-short/recipe.json';
import tinyMindLongToShort from '../../models/tiny-mind-long-to-short/recipe.json';
import tinyMind from '../../models/tiny-mind/recipe.json';
import tinySequence from '../../models/tiny-sequence/recipe.json';
import tiny from '../../models/tiny/recipe.json';

/** The models in `models/`, which come with the page. */
export const EMBEDDED_RECIPES: ReadonlyMap<string, Recipe> = new Map([
  ['tiny', parseRecipe(tiny)],
  ['tiny-mind', parseRecipe(tinyMind)],
  ['tiny-long-to-short', parseRecipe(tinyLongToShort)],
  ['tiny-mind-long-to-short', parseRecipe(tinyMindLongToShort)],
  ['tiny-sequence', parseRecipe(tinySequence)],
]);

/** It fills the first picture. */
export const FIRST_MODEL = 'tiny';
