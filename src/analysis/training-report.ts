import { verdictsOf } from '../probes/verdict';
import { mean } from '../stats/series';
import { cellKey } from '../tasks/grid';
import { isTuning, stepsOf, examplesAt } from '../training/tuning';
import type { Result } from '../experiments/results';
import { shownCells, type RunSpec } from '../experiments/spec';
import { evenAnswers, tally, tallyCells, tallyLengths } from './tally';
import { pooled, type Answered } from './arms';
import { isSameMember, recipeOf, testOf, type Member, type TrainingPlan } from '../experiments/training-plan';
import type { ModelBytes } from '../training/setup';
import type { Curve } from '../probes/curve';

/** A model part of the way through its training, and how it did on the test that all seeds take. */
export interface Checkpoint extends Member {
  step: number;
  /** None before the first step, in a study's file, or once a command has written them to a folder. */
  files?: ModelBytes;
  /** The name under which the browser saved it. */
  savedAs?: string;
  results: Result[];
  curves: Curve[];
}

export interface SeedProgress extends Member {
  losses: readonly number[];
  /** Without pauses. */
  seconds: number;
  /** The part of them that went on tests. */
  testSeconds?: number;
}

interface Trained {
  plan: TrainingPlan;
  seeds: readonly SeedProgress[];
  checkpoints: readonly Checkpoint[];
}

/** One batch's loss is noisy. */
const LOSS_WINDOW = 20;

export function recentLoss(losses: readonly number[]): number {
  return mean(losses.slice(-LOSS_WINDOW));
}

/** What a trained model's test results come to, as data. */
export function accuracyReport(spec: RunSpec, results: readonly Result[]) {
  const { task } = spec.experiment;
  const cells = shownCells(spec);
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
  const untuned = checkpoints.find((checkpoint) => checkpoint.arm === arm && checkpoint.step === 0);
  return untuned && accuracyReport(testOf(plan, untuned, 0), untuned.results);
}

/** The figures of each model's last checkpoint. A tuned one has the untuned model's beside them. */
export function modelReports({ plan, seeds, checkpoints }: Trained) {
  return seeds.flatMap(({ losses, seconds, seed, arm }) => {
    const member = { seed, arm };
    const last = checkpoints.findLast((checkpoint) => isSameMember(checkpoint, member));
    if (!last?.step) return [];
    const recipe = recipeOf(plan, member);
    const { step, results, curves } = last;
    return {
      ...(arm !== undefined && { arm: plan.arms?.[arm].name }),
      seed,
      steps: step,
      ...(isTuning(recipe) && { examples: examplesAt(recipe, step) }),
      complete: step === stepsOf(recipe),
      seconds,
      loss: recentLoss(losses.slice(0, step)),
      ...accuracyReport(testOf(plan, member, step), results),
      curves,
      verdicts: verdictsOf(curves),
      untuned: untunedReport(plan, checkpoints, arm),
    };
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
  const runs = tested.map((checkpoint) => ({
    spec: testOf(plan, checkpoint, checkpoint.step),
    answersBySeed: [checkpoint.results],
  }));
  return pooled(runs);
}
