import type { RunFile } from './run-file';
import { experimentCells } from './schema';
import { tally, tallyCells, tallyLengths } from './tally';

/** A saved run's figures as data. */
export function reportOf({ experiment, model, complete, seconds, results, curves }: RunFile) {
  const { backend, ...rest } = model;
  return {
    backend: backend.name,
    device: backend.device,
    model: rest,
    complete,
    seconds,
    overall: tally(results),
    lengths: tallyLengths(results),
    cells: tallyCells(experimentCells(experiment), results),
    curves,
  };
}
