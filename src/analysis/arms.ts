// An arm of a study, with its seeds pooled.
import type { Interval } from '../stats/intervals';
import { mean } from '../stats/series';
import type { Cell } from '../tasks/grid';
import type { RunSpec } from '../experiments/spec';
import { evenAnswers, isResult, tally, type AnswersBySeed, type Measure } from './tally';

/** What figures and tests read of a run, or of an arm with its seeds pooled. */
export interface Answered {
  spec: RunSpec;
  answersBySeed: AnswersBySeed;
}

export function pooled(runs: readonly Answered[]): Answered {
  const [{ spec }] = runs;
  // Several trained models have no one name.
  const model =
    runs.every((run) => run.spec.experiment.model === spec.experiment.model) || !spec.recipe
      ? spec.experiment.model
      : '';
  return {
    spec: { ...spec, experiment: { ...spec.experiment, model } },
    answersBySeed: runs.flatMap((run) => run.answersBySeed),
  };
}

/** One seed has a 95% interval, from `low` to `high`. Several have their range instead. */
export type Spread = { seeds: number; score: number } & (Interval | Record<'worstSeed' | 'bestSeed', number>);

/** The mean score over the items that are `wanted`. */
export function spreadOf(
  { spec, answersBySeed }: Answered,
  wanted: (cell: Cell) => boolean = () => true,
  measure?: Measure,
): Spread | undefined {
  const tallies = answersBySeed
    .map((answers) => tally(spec.experiment.task, evenAnswers(answers).filter(wanted), measure))
    .filter(({ n }) => n > 0);
  if (tallies.length === 0) return undefined;
  const scores = tallies.map(({ correct, n }) => correct / n);
  const [{ low, high }] = tallies;
  const ends = tallies.length > 1 ? { worstSeed: Math.min(...scores), bestSeed: Math.max(...scores) } : { low, high };
  return { seeds: tallies.length, score: mean(scores), ...ends };
}

/** Whether the runs hold more than right and wrong. A published table does not. */
export function hasItems(...sides: Answered[]): boolean {
  return sides.every(({ answersBySeed }) => answersBySeed.every((answers) => answers.every(isResult)));
}
