import { longestOf, MOST_STEPS } from '../../tasks/grid';
import { TASKS } from '../../tasks/registry';
import { Declined, messageOf } from '../../text/errors';
import { isInterruption } from '../../workers/interruption';
import type { ReadyModel } from '../host';
import { decodeRequest } from './requests';
import { filledCells, type RunSpec } from './spec';

/** A long context is refused at once, and not after minutes of the shorter ones. */
export async function assertLongestFits({ engine }: ReadyModel, spec: RunSpec): Promise<void> {
  const { experiment } = spec;
  const cells = filledCells(spec);
  const length = longestOf(cells);
  if (length <= MOST_STEPS && !experiment.ownTask) return;
  const source = TASKS[experiment.task].testItems(experiment);
  for (const cell of cells.filter((own) => own.length === length)) {
    const request = decodeRequest(source.item(cell, 0), { ...experiment, answerMode: 'free' });
    await engine.assertFits(request).catch((cause: unknown) => {
      throw isInterruption(cause) ? cause : new Declined(`At length ${length}: ${messageOf(cause)}`, { cause });
    });
  }
}
