import * as z from 'zod';
import { BACKEND_CHOICES, type BackendChoice } from '../../inference/backends/backend';
import { between, oneOf, parseSettings, type NameOf } from '../../text/settings';
import { parseRecipe, type Recipe } from '../../training/recipe';

export const MAX_SEEDS = 5;

export interface TrainingPlan {
  recipe: Recipe;
  /** How many models to train, from the recipe's seed up. */
  seeds: number;
  backend: BackendChoice;
}

export function parsePlan({ recipe, ...rest }: Record<keyof TrainingPlan, unknown>, nameOf: NameOf): TrainingPlan {
  const schema = z.object({ seeds: between(1, MAX_SEEDS), backend: oneOf(BACKEND_CHOICES) });
  return { recipe: parseRecipe(recipe, nameOf), ...parseSettings(schema, rest, 'A training', nameOf) };
}
