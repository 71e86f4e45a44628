import type { BackendChoice } from '../inference/backends/backend';
import { WorkerLink } from '../workers/worker-link';
import type { ModelBytes } from './blueprint';
import type { Recipe } from './recipe';
import type { TrainingApi, TrainingSetup } from './training.worker';

/** The page's side of one model in training. */
export class TrainingClient {
  private readonly link = new WorkerLink<TrainingApi>(
    new Worker(new URL('./training.worker.ts', import.meta.url), { type: 'module' }),
    'training',
  );

  open(recipe: Recipe, backend: BackendChoice): Promise<TrainingSetup> {
    return this.link.call((training) => training.open(recipe, backend));
  }

  advance(lastStep: number, milliseconds: number): Promise<number[]> {
    return this.link.call((training) => training.advance(lastStep, milliseconds));
  }

  files(): Promise<ModelBytes> {
    return this.link.call((training) => training.files());
  }

  close(): void {
    this.link.close();
  }
}
