import { verdictsOf } from '../../probes/verdict';
import { mean } from '../../stats/series';
import { cellKey } from '../../tasks/grid';
import { isTuning, stepsOf } from '../../training/tuning';
import type { Result } from '../grid/results';
import { shownCells, type RunSpec } from '../grid/spec';
import { evenAnswers, tally, tallyCells, tallyLengths } from '../grid/tally';
import { pooled, type Answered } from '../studies/study';
import { isSameMember, recipeOf, testOf, type Member, type TrainingPlan } from './plan';
import type { Checkpoint, Training } from './training';

/** One batch's loss is noisy. */
const LOSS_WINDOW = 20;

export function recentLoss(losses: readonly number[]): number {
  return mean(losses.slice(-LOSS_WINDOW));
}

/** What a trained model's test results come to, as data. */
export function accuracyReport(spec: RunSpec, results: readonly Result[]) {
  const [{ task }, cells] = [spec.experiment, shownCells(spec)];
  const trained = new Set(cells.filter(({ seen }) => seen).map(cellKey));
  const tallyWhere = (isSeen: boolean) =>
    tally(
      task,
      evenAnswers(results).filter((result) => trained.has(cellKey(result)) === isSeen),
    );
  return {
    seen: tallyWhere(true),
    unseen: tallyWhere(false),
    lengths: tallyLengths(task, results),
    cells: tallyCells(task, cells, results),
  };
}

export function untunedReport(plan: TrainingPlan, checkpoints: readonly Checkpoint[], arm?: number) {
  const untuned = checkpoints.find((own) => own.arm === arm && own.step === 0);
  return untuned && accuracyReport(testOf(plan, untuned, 0), untuned.results);
}

/** Each model's last checkpoint: its files, and its figures. A tuned one has the untuned model's beside them. */
export function trainedModels({ plan, seeds, results: checkpoints }: Training) {
  return seeds.flatMap(({ losses, seconds, seed, arm }) => {
    const member = { seed, arm };
    const last = checkpoints.findLast((own) => isSameMember(own, member));
    if (!last?.step) return [];
    const [recipe, { step, files, results, curves }] = [recipeOf(plan, member), last];
    const report = {
      ...(arm !== undefined && { arm: plan.arms?.[arm].name }),
      seed,
      steps: step,
      ...(isTuning(recipe) && { examples: Math.min(recipe.examples, step * recipe.batchSize) }),
      complete: step === stepsOf(recipe),
      seconds,
      loss: recentLoss(losses.slice(0, step)),
      ...accuracyReport(testOf(plan, member, step), results),
      curves,
      verdicts: verdictsOf(curves),
      untuned: untunedReport(plan, checkpoints, arm),
    };
    return [{ files, report }];
  });
}

/** One step's checkpoints with their seeds pooled. With none, it is the grid that those of `step` would fill. */
export function pooledTests(
  plan: TrainingPlan,
  checkpoints: readonly Checkpoint[],
  arm?: number,
  step?: number,
): Answered {
  const first: Member = { seed: plan.recipe.seed, arm };
  const tested =
    checkpoints.length > 0 ? checkpoints : [{ ...first, step: step ?? stepsOf(recipeOf(plan, first)), results: [] }];
  const runs = tested.map((own) => ({ spec: testOf(plan, own, own.step), answersBySeed: [own.results] }));
  return pooled({ runs });
}
