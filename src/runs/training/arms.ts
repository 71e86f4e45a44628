// What a training's arms come to, with their seeds pooled.
import { cellKey } from '../../tasks/grid';
import { stepsOf } from '../../training/tuning';
import { shownCells } from '../grid/spec';
import { compareRuns, type Comparison } from '../studies/compare';
import { pooled, spreadOf, type Answered } from '../studies/study';
import { recipeOf, type TrainingPlan } from './plan';
import { armOf } from './report';
import type { Checkpoint } from './training';

function heldOutBy(...sides: Answered[]) {
  const seen = new Set(sides.flatMap(({ spec }) => shownCells(spec).filter((cell) => cell.seen)).map(cellKey));
  return (cell: Parameters<typeof cellKey>[0]) => !seen.has(cellKey(cell));
}

/** B less A, on the cells that neither was trained on. Undefined until both have answers there. */
export function heldOutDifference(a: Answered, b: Answered): Comparison | undefined {
  const isHeldOut = heldOutBy(a, b);
  const [first, second] = [a, b].map((side) => ({
    ...side,
    answersBySeed: side.answersBySeed.map((answers) => answers.filter(isHeldOut)),
  }));
  const cells = new Set(first.answersBySeed.flat().map(cellKey));
  return second.answersBySeed.flat().some((own) => cells.has(cellKey(own))) ? compareRuns(first, second) : undefined;
}

/** Each arm's finished models, and its difference from the arm that it is set against. */
export function pooledArms(plan: TrainingPlan, checkpoints: readonly Checkpoint[]) {
  const arms = (plan.arms ?? []).map(({ name, against }, arm) => {
    const own = checkpoints.filter((checkpoint) => checkpoint.arm === arm);
    const finished = own.filter((checkpoint) => checkpoint.step === stepsOf(recipeOf(plan, checkpoint)));
    const answered = pooled(armOf(plan, finished, arm));
    const isHeldOut = heldOutBy(answered);
    const [seen, unseen] = [spreadOf(answered, (cell) => !isHeldOut(cell)), spreadOf(answered, isHeldOut)];
    return { name, against, answered, seen, unseen };
  });
  return arms.map((arm) => {
    const other = arms.find(({ name }) => name === arm.against);
    return { ...arm, difference: other && heldOutDifference(other.answered, arm.answered) };
  });
}
