import type { Experiment } from '../experiments/experiment';
import { seenCells } from '../tasks/grid';
import { TASKS } from '../tasks/registry';
import { TrainingItems } from '../training/tuning';

export function trainingSetSize(experiment: Experiment): number {
  return seenCells(TASKS[experiment.task].types, experiment).length * experiment.perCell;
}

/** Items of the regime's seen lengths, worded as a run words them, in TRL's prompt-completion format. */
export function* trainingSet(experiment: Experiment): Generator<object, void> {
  const task = TASKS[experiment.task];
  const items = new TrainingItems(experiment);
  for (let index = 0; index < experiment.perCell; index++) {
    for (const item of items.round(index)) {
      const { text, replyOpening } = task.prompt(item, experiment);
      const texts =
        replyOpening === undefined
          ? { prompt: text, completion: ` ${task.gold(item)}${items.end}` }
          : {
              prompt: [{ role: 'user', content: text }],
              completion: [{ role: 'assistant', content: `${replyOpening} ${task.gold(item)}` }],
            };
      yield { ...texts, type: item.type, length: item.length };
    }
  }
}
