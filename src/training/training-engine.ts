import { NativeEngine } from '../inference/native-engine';
import type { Recipe } from './recipe';
import type { Trainer, TrainerState } from './trainer';
import type { TuningRecipe } from './tuning';
import type { OwnTask } from '../tasks/own/outline';

/** An engine that can also train its model, if that was loaded with something to train. */
export class TrainingEngine extends NativeEngine {
  private trainer: Trainer | undefined;

  /** Gives the trained tensors their first values, or the earlier ones, and returns how many weights they have. */
  async beginTraining(recipe: Recipe | TuningRecipe, earlier?: TrainerState, ownTask?: OwnTask): Promise<number> {
    // The tasks and the optimiser are no part of the first picture.
    const { trainerFor } = await import('./trainer-for');
    this.trainer = await trainerFor(recipe, { ...this.model(), base: () => this.base() }, earlier, ownTask);
    return this.trainer.weights.length;
  }

  /** Trains until the step is reached or the time is up, and returns the new losses. Unfinished items are forgotten. */
  async advance(lastStep: number, milliseconds: number): Promise<number[]> {
    const { losses } = this.training();
    const first = losses.length;
    const deadline = performance.now() + milliseconds;
    this.reset();
    do await this.explained(this.training().step());
    while (losses.length < lastStep && performance.now() < deadline);
    return losses.slice(first);
  }

  /** A copy, as a worker would send. */
  optimiserState() {
    return structuredClone(this.training().state);
  }

  trainedFiles() {
    return this.training().files();
  }

  private training(): Trainer {
    if (!this.trainer) throw new Error('Training has not started.');
    return this.trainer;
  }
}
