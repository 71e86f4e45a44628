import { verdictsOf } from '../../probes/verdict';
import { mean } from '../../stats/series';
import { cellKey } from '../../tasks/grid';
import { trainedCells, type Recipe } from '../../training/recipe';
import type { Result } from '../grid/results';
import { tally, tallyCells, tallyLengths } from '../grid/tally';
import { shownCells } from '../grid/spec';
import { trainedSpec } from '../grid/trained';
import type { SeedRun } from './training';

/** One batch's loss is noisy. */
const LOSS_WINDOW = 20;

export function recentLoss(losses: readonly number[]): number {
  return mean(losses.slice(-LOSS_WINDOW));
}

export function tallySeenAndUnseen(recipe: Recipe, results: readonly Result[]) {
  const trained = new Set(trainedCells(recipe).map(cellKey));
  const tallyWhere = (isSeen: boolean) =>
    tally(
      recipe.task,
      results.filter((result) => trained.has(cellKey(result)) === isSeen),
    );
  return { seen: tallyWhere(true), unseen: tallyWhere(false) };
}

/** What a model's test results come to, as data. */
export function accuracyReport(recipe: Recipe, results: readonly Result[]) {
  return {
    ...tallySeenAndUnseen(recipe, results),
    lengths: tallyLengths(recipe.task, results),
    cells: tallyCells(recipe.task, shownCells(trainedSpec(recipe)), results),
  };
}

/** Each seed's last checkpoint: its files, and its figures. */
export function trainedModels(seeds: readonly SeedRun[]) {
  return seeds.flatMap(({ recipe, losses, checkpoints, seconds }) =>
    checkpoints.slice(-1).map(({ step, files, results, curves }) => {
      const training = { seed: recipe.seed, steps: step, complete: step === recipe.steps, seconds };
      return {
        files,
        report: {
          ...training,
          loss: recentLoss(losses.slice(0, step)),
          ...accuracyReport(recipe, results),
          curves,
          verdicts: verdictsOf(curves),
        },
      };
    }),
  );
}
export type TrainedModel = ReturnType<typeof trainedModels>[number];
