import * as z from 'zod';
import { itemRecords, scoredRecord } from '../formats/item-records';
import { reportOf } from '../formats/report';
import { parseRunFile } from '../formats/run-file';
import { savedRunOf } from '../formats/saved-run';
import { GridRun } from '../jobs/grid/grid-run';
import type { RunSpec } from '../experiments/spec';
import { Host, type Machine } from '../jobs/host';
import type { OpenProbes } from '../jobs/run';
import { taskOfQuestions } from '../tasks/own/from-questions';
import { addOwnTask, taskSetting } from '../tasks/registry';
import type * as Api from './lengthwise';

/** As it would be printed: with no undefined fields, and sharing nothing. */
const asJson = <T>(value: T) => JSON.parse(JSON.stringify(value)) as T;

export const items: typeof Api.items = (settings) => asJson([...itemRecords({ ...settings })]);

export const score: typeof Api.score = (item, response) =>
  asJson(scoredRecord(response === undefined ? item : { ...item, response }));

export const report: typeof Api.report = (run) => asJson(reportOf(parseRunFile(run)));

const text = z.string().trim().min(1);
const questionsSchema = z
  .array(z.object({ question: text, answer: text, type: text.optional(), length: z.int().nonnegative() }))
  .min(1);

export const addTask: typeof Api.addTask = (name, given) => {
  const { data, error } = questionsSchema.safeParse(given);
  if (!data) throw new Error(`The questions cannot be read. ${z.prettifyError(error).split('\n', 2).join('')}`);
  return taskSetting(
    addOwnTask(
      taskOfQuestions({ name, questions: data.map(({ answer, ...rest }) => ({ ...rest, answers: [answer] })) }),
    ),
  );
};

/** It frees the model afterwards. */
export async function runOn(
  machine: Machine,
  openProbes: OpenProbes,
  spec: RunSpec,
  { onResult, signal }: Api.RunOptions,
): Promise<Api.Run> {
  signal?.throwIfAborted();
  const host = new Host(machine);
  const state: { run?: GridRun; told: number } = { told: 0 };
  // Nobody is there to press Download: the call is the consent.
  host.subscribe(() => host.phase?.name === 'confirming' && host.phase.accept());
  const loan = host.borrow('library', async (loan) => {
    const run = (state.run = new GridRun(await GridRun.begin(loan, spec), openProbes));
    run.subscribe(() => {
      while (state.told < run.results.length) {
        const result = run.results[state.told++];
        onResult?.(result, state.told, run.total);
      }
    });
    await run.run(loan);
  });
  const stop = () => {
    state.run?.stop();
    loan.cancel();
  };
  signal?.addEventListener('abort', stop);
  try {
    await loan.ended;
    if (!state.run) throw signal?.reason;
    return asJson((await savedRunOf(state.run, spec.experiment.position)).file);
  } finally {
    signal?.removeEventListener('abort', stop);
    state.run?.close();
    host.unload();
  }
}
