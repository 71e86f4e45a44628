import type { Network } from '../model/network';
import type { Tokenizer } from '../model/tokenizer';
import { LoraSetup, type AdapterBase } from './lora-setup';
import { TinySetup } from './tiny-setup';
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
  const setup = isTuning(recipe)
    ? new LoraSetup(recipe, network.layout, tokenizer, await base())
    : new TinySetup(recipe);
  return Trainer.open(network, setup, earlier);
}
