import type { RunFile } from './run-file';
import { tally, tallyCells, tallyLengths } from './tally';
import { shownCells } from './trained';

/** A saved run's figures as data. */
export function reportOf({ experiment, model, complete, seconds, results, curves }: RunFile) {
  const { backend, ...rest } = model;
  const { task } = experiment;
  return {
    backend: backend.name,
    device: backend.device,
    model: rest,
    complete,
    seconds,
    overall: tally(task, results),
    lengths: tallyLengths(task, results),
    cells: tallyCells(task, shownCells({ experiment, recipe: model.recipe }), results),
    curves,
  };
}
