import { verdictsOf } from '../../probes/verdict';
import { mean } from '../../stats/series';
import { cellKey } from '../../tasks/grid';
import { trainedCells, type Recipe } from '../../training/recipe';
import type { Result } from '../grid/results';
import { shownCells } from '../grid/spec';
import { tally, tallyCells, tallyLengths } from '../grid/tally';
import { trainedExperiment, trainedName, trainedSpec } from '../grid/trained';
import type { Arm } from '../studies/study';
import type { Training } from './training';
import type { Checkpoint } from './training';

/** One batch's loss is noisy. */
const LOSS_WINDOW = 20;

export function recentLoss(losses: readonly number[]): number {
  return mean(losses.slice(-LOSS_WINDOW));
}

function tallySeenAndUnseen(recipe: Recipe, results: readonly Result[]) {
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
export function trainedModels(training: Training) {
  return training.seeds.flatMap(({ seed, losses, seconds }) => {
    const [recipe, last] = [training.recipeOf(seed), training.results.findLast((own) => own.seed === seed)];
    if (!last) return [];
    const { step, files, results, curves } = last;
    const about = {
      seed,
      steps: step,
      complete: step === recipe.steps,
      seconds,
      loss: recentLoss(losses.slice(0, step)),
    };
    return [{ files, report: { ...about, ...accuracyReport(recipe, results), curves, verdicts: verdictsOf(curves) } }];
  });
}

/** One step's checkpoints as an arm of a study. With none, it is the grid that they would fill. */
export function armOf(recipe: Recipe, checkpoints: readonly Checkpoint[]): Arm<number | undefined> {
  const runOf = ({ seed, step, results }: Pick<Checkpoint, 'seed' | 'step' | 'results'>) => {
    const own = { ...recipe, seed };
    return {
      spec: { experiment: trainedExperiment(trainedName(own, step), own), recipe: own },
      answersBySeed: [results],
    };
  };
  const tested = checkpoints.length > 0 ? checkpoints : [{ seed: recipe.seed, step: recipe.steps, results: [] }];
  return { name: checkpoints.at(0)?.step, runs: tested.map(runOf) };
}
