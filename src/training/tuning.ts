import { seededRandom } from '../stats/random';
import { groupBy } from '../stats/series';
import { gridCells, longestOf, seenCells, type GridSettings } from '../tasks/grid';
import type { ItemSettings } from '../tasks/grid-task';
import { TASKS, type AnyItem, type TaskName } from '../tasks/registry';
import type { PromptSettings } from '../tasks/task';
import type { Recipe } from './recipe';

export const TUNING_FILE = 'tuning.json';

/** What decides the examples that a pretrained model learns from, and their wording. */
export interface ExampleSettings extends ItemSettings, GridSettings, PromptSettings {
  task: TaskName;
}

/** What decides an adapter. */
export interface TuningRecipe extends ExampleSettings {
  model: string;
  rank: number;
  /** How many blocks have adapters, from the last. */
  layers: number | 'all';
  examples: number;
  batchSize: number;
  learningRate: number;
}

export function isTuning<Own extends TuningRecipe>(recipe: Recipe | Own): recipe is Own {
  return 'model' in recipe;
}

export function stepsOf(recipe: Recipe | TuningRecipe): number {
  return isTuning(recipe) ? Math.ceil(recipe.examples / recipe.batchSize) : recipe.steps;
}

export function examplesAt({ examples, batchSize }: TuningRecipe, step: number): number {
  return Math.min(examples, step * batchSize);
}

/** Items of the seen lengths. A round has one of each cell, in shuffled order. */
export class TrainingItems {
  /** Closes an answer in the published layout. */
  readonly end: string;
  private readonly cells;
  private readonly items;
  private last = { index: -1, items: [] as AnyItem[] };

  constructor(private readonly exampleSettings: ExampleSettings) {
    const task = TASKS[exampleSettings.task];
    // Aligned study examples would show the model the held-out lengths.
    const settings = { ...exampleSettings, alignment: 'disaligned' } as const;
    this.cells = seenCells(task.types, exampleSettings);
    const longest = longestOf([...this.cells, ...gridCells(task.types, exampleSettings)]);
    this.items = task.trainingItems(settings, longest);
    this.end = task.lexicon(settings, longest).end;
  }

  round(index: number): AnyItem[] {
    const cells = seededRandom(this.exampleSettings.seed, 'training order', index).shuffled(this.cells);
    return cells.map((cell) => this.items.item(cell, index));
  }

  /** By its place among all rounds. Items that start alike come together, so that a batch computes their start once. */
  at(place: number): AnyItem {
    const index = Math.floor(place / this.cells.length);
    if (index !== this.last.index) {
      const startOf = (item: AnyItem) => TASKS[this.exampleSettings.task].sharedStart(item, this.exampleSettings);
      this.last = { index, items: [...groupBy(this.round(index), startOf).values()].flat() };
    }
    return this.last.items[place % this.cells.length];
  }
}
