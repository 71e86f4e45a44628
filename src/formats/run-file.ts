import * as z from 'zod';
import type { GridRun } from '../jobs/grid/grid-run';
import { specOf, type GridHead } from '../jobs/grid/grid-run';
import { byOrder, type Result } from '../experiments/results';
import { totalOf } from '../experiments/schedule';
import { experimentSchema, parseExperiment } from '../experiments/experiment';
import { assertAskable, shownCells } from '../experiments/spec';
import type { ModelRecord } from '../experiments/models/record';
import type { Answered } from '../analysis/arms';
import { cellKey } from '../tasks/grid';
import { cellSchema } from '../tasks/grid-task';
import { premiseSelection } from '../tasks/premise-selection/task';
import { DEFAULT_TASK, TASKS } from '../tasks/registry';
import { taskNameSchema } from '../tasks/settings';
import { messageOf } from '../text/errors';
import { parseRecipe } from '../training/recipe';
import { curveSchema, modelSchema, natural, resultsSchema } from './parts';
import { parseVersioned, stampOf } from './versioned';

/** Each version only adds to the last, so one schema reads them all. */
const RUN_FORMAT = { format: 'lengthwise-run', version: 4 } as const;

const runFileSchema = z.object({
  format: z.literal(RUN_FORMAT.format),
  version: z.literal([1, 2, 3, RUN_FORMAT.version]),
  appVersion: z.string(),
  savedAt: z.string(),
  /** The version that gave its verdicts. Without it, 1. */
  scorer: z.int().positive().optional(),
  experiment: experimentSchema,
  itemSet: z
    .object({ name: z.string(), isPublished: z.boolean(), items: z.array(premiseSelection.itemSchema) })
    .optional(),
  shard: z.object({ index: z.int().positive(), count: z.int().positive() }).optional(),
  model: modelSchema,
  /** False where the run was stopped, failed, or saved while under way. */
  complete: z.boolean(),
  seconds: z.number(),
  /** A published table has these in place of results. */
  counts: z
    .array(
      z.object({
        seed: z.string(),
        cells: z.array(cellSchema.extend({ n: natural.positive().max(1e6), correct: z.number().nonnegative() })),
      }),
    )
    .optional(),
  /** How many of the scores in lm-eval's log differ from those given here. */
  disagreements: natural.optional(),
  curves: z.array(curveSchema),
});

export type RunFile = z.infer<typeof runFileSchema> & { results: Result[] };

export const runFileStamp = () => stampOf(RUN_FORMAT);

/** The run so far, with its curves as they were saved. */
export function runFileOf({ head, results, isWhole, progress }: GridRun): RunFile {
  // A file that only passes through keeps the name of the release that ran it.
  const stamp = { ...runFileStamp(), ...(head.appVersion && { appVersion: head.appVersion }) };
  return {
    ...stamp,
    ...head,
    ...stamp,
    complete: isWhole,
    seconds: progress.seconds,
    results: results.toSorted(byOrder),
  };
}

export function answeredIn(file: GridHead & Pick<RunFile, 'results'>): Answered & { model: ModelRecord } {
  return {
    spec: specOf(file),
    model: file.model,
    answersBySeed: file.counts?.map(({ cells }) => cells) ?? [file.results],
  };
}

export function parseRunFile(json: unknown): RunFile {
  // Reading by the run's own task names the damaged field, where a union could only name the result.
  const task = z.object({ experiment: z.object({ task: taskNameSchema }) }).safeParse(json).data?.experiment.task;
  const wording = { kind: 'a Lengthwise run', noun: 'run', subject: 'The run' };
  const file = parseVersioned(
    json,
    RUN_FORMAT,
    runFileSchema.extend({ results: resultsSchema(task ?? DEFAULT_TASK) }),
    wording,
  );
  try {
    assertCoherent(file);
  } catch (cause) {
    throw new Error(`The run is damaged. ${messageOf(cause)}`, { cause });
  }
  return file;
}

/** What the schema cannot tell, and the figures rely on. */
function assertCoherent(file: RunFile): void {
  const { results, counts = [], shard, model } = file;
  parseExperiment(file.experiment);
  const spec = specOf(file);
  if (model.recipe && parseRecipe(model.recipe).task !== file.experiment.task)
    throw new Error('Its model is of another task.');
  if (shard && shard.index > shard.count) throw new Error(`It is shard ${shard.index} of ${shard.count}.`);
  assertAskable(spec);

  const cells = new Set(shownCells(spec).map(cellKey));
  const tables = counts.flatMap((table) => table.cells);
  const stray = [...results, ...tables].find((answer) => !cells.has(cellKey(answer)));
  if (stray) throw new Error(`It has an answer of type ${stray.type} and length ${stray.length}, outside its grid.`);
  if (tables.some(({ n, correct }) => correct > n)) throw new Error('A cell has more right answers than items.');
  for (const key of ['id', 'order'] as const) {
    if (new Set(results.map((result) => result[key])).size < results.length) throw new Error('It has an item twice.');
  }
  const total = totalOf(spec);
  if (results.length > total || (file.complete && !spec.origin && results.length < total)) {
    throw new Error(`It has ${results.length} results, and its experiment has ${total} items.`);
  }
  TASKS[file.experiment.task].assertItems?.([...results, ...(file.itemSet?.items ?? [])]);
}
