import { verdictsOf } from '../probes/verdict';
import { sideOf, type RunFile } from './run-file';
import { shownCells } from '../runs/grid/spec';
import {
  breakingLengths,
  evenAnswers,
  halfLengths,
  tally,
  tallyCells,
  tallyLengths,
  type Tally,
} from '../runs/grid/tally';

/** A saved run's figures as data. */
export function reportOf(file: RunFile) {
  const { experiment, model, complete, seconds, shard, curves } = file;
  const { backend, ...rest } = model;
  const { task } = experiment;
  const { spec, answersBySeed } = sideOf(file);
  const answers = answersBySeed.flat();
  // Seeds answer the same items, so together they count as one sample, at their mean.
  const perSeed = <T extends Tally>(pooled: T): T => {
    const [n, correct] = [pooled.n / answersBySeed.length, pooled.correct / answersBySeed.length];
    return { ...pooled, n, correct };
  };
  return {
    backend: backend.name,
    device: backend.device,
    model: rest,
    complete,
    seconds,
    shard,
    overall: perSeed(tally(task, evenAnswers(answers))),
    lengths: tallyLengths(task, answers).map(perSeed),
    cells: tallyCells(task, shownCells(spec), answers).map(perSeed),
    halfLengths: halfLengths(task, answersBySeed),
    breakingLengths: breakingLengths(task, answersBySeed),
    curves,
    verdicts: verdictsOf(curves),
  };
}
