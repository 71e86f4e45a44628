import type { Network } from '../model/network';
import type { Tokenizer } from '../model/tokenizer';
import { Adaptation, type AdapterBase } from './adaptation';
import { Blueprint } from './blueprint';
import type { Recipe } from './recipe';
import { Trainer, type TrainerState } from './trainer';
import { isTuning, type TuningRecipe } from './tuning';
import type { OwnTask } from '../tasks/own/outline';
import { addOwnTask } from '../tasks/registry';

export async function trainerFor(
  recipe: Recipe | TuningRecipe,
  { network, tokenizer, base }: { network: Network; tokenizer: Tokenizer; base: () => Promise<AdapterBase> },
  earlier?: TrainerState,
  /** A worker has only the built-in tasks. */
  ownTask?: OwnTask,
): Promise<Trainer> {
  if (ownTask) addOwnTask(ownTask);
  const course = isTuning(recipe)
    ? new Adaptation(recipe, network.layout, tokenizer, await base())
    : new Blueprint(recipe);
  return Trainer.open(network, course, earlier);
}
