import { experimentCells, type Experiment } from '../runs/grid/schema';
import { seededRandom } from '../stats/random';
import { longestOf, seenCells } from '../tasks/grid';
import { TASKS } from '../tasks/registry';

export function trainingSetSize(experiment: Experiment): number {
  return seenCells(TASKS[experiment.task].types, experiment).length * experiment.perCell;
}

/** Items of the regime's seen lengths, worded as a run words them, in TRL's prompt-completion format. */
export function* trainingSet(experiment: Experiment): Generator<object, void> {
  const task = TASKS[experiment.task];
  const cells = seenCells(task.types, experiment);
  const settings = { ...experiment, alignment: 'disaligned' } as const;
  const longest = longestOf([...cells, ...experimentCells(experiment)]);
  const items = task.trainingItems(settings, longest);
  const { end } = task.lexicon(settings, longest);
  for (let index = 0; index < experiment.perCell; index++) {
    for (const cell of seededRandom(experiment.seed, 'training order', index).shuffled(cells)) {
      const item = items.item(cell, index);
      const { text, replyOpening } = task.prompt(item, experiment);
      const texts =
        replyOpening === undefined
          ? { prompt: text, completion: ` ${task.gold(item)}${end}` }
          : {
              prompt: [{ role: 'user', content: text }],
              completion: [{ role: 'assistant', content: `${replyOpening} ${task.gold(item)}` }],
            };
      yield { ...texts, type: cell.type, length: cell.length };
    }
  }
}
