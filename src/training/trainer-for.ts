import type { Network } from '../model/network';
import type { Tokenizer } from '../model/tokenizer';
import { Adaptation } from './adaptation';
import { Blueprint } from './blueprint';
import type { Recipe } from './recipe';
import { Trainer, type TrainerState } from './trainer';
import { isTuning, type TuningRecipe } from './tuning';

export function trainerFor(
  recipe: Recipe | TuningRecipe,
  { network, tokenizer }: { network: Network; tokenizer: Tokenizer },
  earlier?: TrainerState,
): Promise<Trainer> {
  const course = isTuning(recipe) ? new Adaptation(recipe, network.layout, tokenizer) : new Blueprint(recipe);
  return Trainer.open(network, course, earlier);
}
