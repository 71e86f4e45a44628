import { itemCounts, itemSource } from '../../experiments/schedule';
import type { Result, Scheduled } from '../../experiments/results';
import { wilsonInterval } from '../../stats/intervals';
import { argMax } from '../../stats/series';
import { filledCells, type RunSpec } from '../../experiments/spec';
import { tallyCells } from '../../analysis/tally';

/** Further items are chosen this many at a time, so that the engine's steps stay full. */
export const ROUND_ITEMS = 32;

/** The round of further items from `start` on. Each goes to the cell whose interval would then be the widest. */
export function* furtherItems(spec: RunSpec, results: readonly Result[], start: number): Generator<Scheduled, void> {
  const source = itemSource(spec);
  const earlier = results.filter(({ order }) => order < start);
  const cells = tallyCells(spec.experiment.task, filledCells(spec), earlier);
  const asked = cells.map(({ n }) => n);
  const end = Math.min(start + ROUND_ITEMS, itemCounts(spec).all);
  for (let order = start; order < end; order++) {
    const widths = cells.map(({ n, correct, available }, place) => {
      const { low, high } = wilsonInterval((correct / n) * asked[place], asked[place]);
      return asked[place] < available ? high - low : -1;
    });
    const widest = argMax(widths);
    const { type, length } = cells[widest];
    yield { ...source.item({ type, length }, asked[widest]++), order, further: true };
  }
}
