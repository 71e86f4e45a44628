import { seededRandom } from '../stats/random';
import { groupBy } from '../stats/series';
import { ItemGenerator, type Item } from '../tasks/premise-selection/generator';
import { experimentCells, type Experiment } from './schema';

/** How long generation may hold the thread before the page gets a turn. */
const SLICE_MS = 20;

/** One item for every cell, then another, so that the picture is rough early and sharpens. */
export async function* scheduledItems(experiment: Experiment): AsyncGenerator<Item, void> {
  const generator = new ItemGenerator(experiment);
  const cells = experimentCells(experiment);
  let busyMs = 0;
  for (let index = 0; index < experiment.perCell; index++) {
    const sharingBases: Item[] = [];
    for (const cell of seededRandom(experiment.seed, 'order', index).shuffled(cells)) {
      const start = performance.now();
      const item = generator.item(cell, index);
      busyMs += performance.now() - start;
      if (busyMs > SLICE_MS) {
        busyMs = 0;
        await new Promise((resolve) => setTimeout(resolve));
      }
      if (experiment.baseSize === 'paper') sharingBases.push(item);
      else yield item;
    }
    // Items of one base run together, so that it is computed once.
    yield* [...groupBy(sharingBases, ({ base }) => base).values()].flat();
  }
}
