// Models whose accuracy in each cell is known, to hold every computed sentence to.
import { taskExperiment } from '../../src/experiments/presets';
import { shownCells } from '../../src/experiments/spec';
import { seededRandom } from '../../src/stats/random';
import { integers, mean } from '../../src/stats/series';

/** The paper's grid, whose types have different lengths. */
export const STAGGERED = { experiment: taskExperiment('premise-selection', 'paper') };

/** `perCell` answers in each of the spec's cells, right as often as `accuracy` says. */
export function simulatedAnswers(spec, accuracy, perCell, seed, chance = undefined) {
  const random = seededRandom('answers', seed);
  return shownCells(spec).flatMap((cell) =>
    integers(1, perCell).map((index) => {
      const id = `${cell.type} ${cell.length} ${index}`;
      const correct = random.float() < accuracy(cell);
      const item = {
        id,
        base: id,
        question: id,
        hypothesis: id,
        knowledgeBase: [],
        type: cell.type,
        length: cell.length,
      };
      return { ...item, correct, response: String(correct), chance, f1: 0, solvingRules: [] };
    }),
  );
}

/** How often, over that many seeds, it holds. */
export const rateOf = (seeds, holds) => mean(integers(1, seeds).map((seed) => Number(holds(seed))));
