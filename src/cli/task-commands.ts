import { itemRecords, scoredRecord, solvedRecord } from '../formats/item-records';
import { trainingSet } from '../formats/training-set';
import { blameInput } from './errors';
import { givenSettings, type Options } from './flags';
import { printLine } from './print';
import { readRecords, readSettings } from './read-input';
import { runExperimentFrom } from './run-settings';

const EXAMPLES_PER_CELL = 100;

export async function printItems(options: Options): Promise<void> {
  const { settings, nameOf } = await givenSettings(options);
  await blameInput('', async () => {
    for (const record of itemRecords(settings, nameOf)) await printLine(record);
  });
}

/** Its defaults are those of `run`, so that the same settings train and test a model on the same wording. */
export async function printTrainingSet(path: string | undefined, options: Options & { preset: string }): Promise<void> {
  const file = { ...(await readSettings(path)), perCell: EXAMPLES_PER_CELL };
  const experiment = await runExperimentFrom(await givenSettings(options, file), options.preset);
  await blameInput('', async () => {
    for (const example of trainingSet(experiment)) await printLine(example);
  });
}

export const printSolutions = (path: string) => printForEach(path, solvedRecord);

export const printScores = (path: string) => printForEach(path, scoredRecord);

/** Prints nothing unless every record is good, so that output lines always match input lines. */
async function printForEach(path: string, answer: (record: unknown) => unknown): Promise<void> {
  const answers: unknown[] = [];
  for (const { where, value } of await readRecords(path)) answers.push(await blameInput(where, () => answer(value)));
  for (const line of answers) await printLine(line);
}
