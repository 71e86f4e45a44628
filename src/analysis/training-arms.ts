// What a training's arms come to, with their seeds pooled.
import { cellKey } from '../tasks/grid';
import { stepsOf } from '../training/tuning';
import { shownCells } from '../experiments/spec';
import { compareRuns, type Comparison } from './compare';
import { spreadOf, type Answered } from './arms';
import { recipeOf, type TrainingPlan } from '../experiments/training-plan';
import { pooledTests, type Checkpoint } from './training-report';

function heldOutBy(...sides: Answered[]) {
  const seen = new Set(sides.flatMap(({ spec }) => shownCells(spec).filter((cell) => cell.seen)).map(cellKey));
  return (cell: Parameters<typeof cellKey>[0]) => !seen.has(cellKey(cell));
}

/** B less A, on the cells that neither was trained on. Undefined until both have answers there. */
export function heldOutDifference(a: Answered, b: Answered): Comparison | undefined {
  const isHeldOut = heldOutBy(a, b);
  const heldOutOf = (side: Answered) => ({
    ...side,
    answersBySeed: side.answersBySeed.map((answers) => answers.filter(isHeldOut)),
  });
  const first = heldOutOf(a);
  const second = heldOutOf(b);
  const cells = new Set(first.answersBySeed.flat().map(cellKey));
  return second.answersBySeed.flat().some((answer) => cells.has(cellKey(answer)))
    ? compareRuns(first, second)
    : undefined;
}

/** Each arm's models at their last step or, `untuned`, before their first, and its difference from the arm that it is set against. */
export function pooledArms(plan: TrainingPlan, checkpoints: readonly Checkpoint[], untuned = false) {
  const arms = (plan.arms ?? []).map(({ name, against }, arm) => {
    const step = untuned ? 0 : stepsOf(recipeOf(plan, { seed: 0, arm }));
    const answered = pooledTests(
      plan,
      checkpoints.filter((checkpoint) => checkpoint.arm === arm && checkpoint.step === step),
      arm,
      step,
    );
    const isHeldOut = heldOutBy(answered);
    const seen = spreadOf(answered, (cell) => !isHeldOut(cell));
    const unseen = spreadOf(answered, isHeldOut);
    return { name, against, answered, seen, unseen, isUntrained: untuned };
  });
  return arms.map((arm) => {
    const other = arms.find(({ name }) => name === arm.against);
    return { ...arm, difference: other && heldOutDifference(other.answered, arm.answered) };
  });
}
export type PooledArm = ReturnType<typeof pooledArms>[number];

/** As the paper sets them out: each arm beside the one that it is set against, and any other alone. */
export function armRows(arms: PooledArm[]): PooledArm[][] {
  return arms.flatMap((arm) => {
    const other = arms.find(({ name }) => name === arm.against);
    return other ? [[other, arm]] : arms.some(({ against }) => against === arm.name) ? [] : [[arm]];
  });
}
