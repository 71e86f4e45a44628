import * as z from 'zod';
import { BIT_WIDTHS } from '../compute/matrix';
import { POSITIONS, TARGETS } from '../probes/curve';
import { cellKey } from '../tasks/grid';
import { parseFormula } from '../tasks/premise-selection/formula';
import { messageOf } from '../text/errors';
import { parseRecipe, recipeSchema } from '../training/recipe';
import type { Side } from '../runs/studies/compare';
import type { Result } from '../runs/grid/results';
import { totalOf } from '../runs/grid/schedule';
import { experimentSchema, parseExperiment } from '../runs/grid/schema';
import { assertAskable, shownCells, type RunSpec } from '../runs/grid/spec';
import { APP_VERSION, parseVersioned } from './versioned';

/** Each version only adds to the last, so one schema reads them all. */
const RUN_FORMAT = { format: 'lengthwise-run', version: 3 } as const;

const texts = z.array(z.string());
const count = z.int().nonnegative();
const share = z.number().min(0).max(1);
const confidence = z.object({ mean: z.number(), min: z.number() });
const cell = z.object({ type: z.int(), length: z.int() });
const problem = cell.extend({ hypothesis: z.string(), premises: texts });
const question = cell.extend({ question: z.string(), answer: z.string(), steps: z.string().optional() });
const named = z.object({ id: z.string(), base: z.string() });
export const premiseItem = named.extend({ ...problem.shape, knowledgeBase: texts, study: z.array(problem).optional() });
export const familyItem = named.extend({ ...question.shape, study: z.array(question).optional() });
const outcome = z.object({
  order: count.optional(),
  further: z.literal(true).optional(),
  candidates: texts.optional(),
  prompt: z.string(),
  promptTokens: count.optional(),
  response: z.string(),
  cutOff: z.boolean(),
  correct: z.boolean(),
  errors: texts,
  precision: share,
  recall: share,
  f1: share,
  confidence: confidence.optional(),
  chance: share.optional(),
  solvingRules: texts,
});
const source = z.object({ name: z.string(), revision: z.string().optional() });
const backend = z.object({
  name: z.enum(['webgpu', 'wasm', 'lm-eval', 'published']),
  device: z.string(),
  reason: z.string(),
});
const estimate = z.object({ score: z.number(), low: z.number(), high: z.number() });
const curve = z.object({
  target: z.enum(TARGETS),
  position: z.enum(POSITIONS),
  metric: z.enum(['auc', 'accuracy', 'r2']),
  n: z.int(),
  points: z.array(
    z.object({ layer: z.int(), ...estimate.shape, control: z.number(), withinCell: estimate.optional() }),
  ),
  missing: z.string().optional(),
  chance: z.number().optional(),
  surface: z.number().optional(),
  confidence: confidence.optional(),
});
const runFileSchema = z.object({
  format: z.literal(RUN_FORMAT.format),
  version: z.literal([1, 2, RUN_FORMAT.version]),
  appVersion: z.string(),
  savedAt: z.string(),
  /** The version that gave its verdicts. Without it, 1. */
  scorer: z.int().positive().optional(),
  experiment: experimentSchema,
  itemSet: z.object({ name: z.string(), isPublished: z.boolean(), items: z.array(premiseItem) }).optional(),
  shard: z.object({ index: z.int().positive(), count: z.int().positive() }).optional(),
  /** Bits, layers and width are unknown for a model that ran elsewhere. */
  model: source.extend({
    adapter: source.optional(),
    recipe: recipeSchema.optional(),
    bits: z.literal(BIT_WIDTHS).optional(),
    quantization: z.string().optional(),
    warnings: texts.optional(),
    layers: count.max(1000).optional(),
    width: count.optional(),
    backend,
    /** Where a resumed or merged run also ran. */
    otherBackends: z.array(backend).optional(),
  }),
  /** False where the run was stopped, failed, or saved while under way. */
  complete: z.boolean(),
  seconds: z.number(),
  /** A published table has these in place of results. */
  counts: z
    .array(
      z.object({
        seed: z.string(),
        cells: z.array(cell.extend({ n: count.positive().max(1e6), correct: z.number().nonnegative() })),
      }),
    )
    .optional(),
  curves: z.array(curve),
});

export type RunFile = z.infer<typeof runFileSchema> & { results: Result[] };
export type RunModel = RunFile['model'];

/** What a new file opens with. */
export function runFileStamp() {
  return { ...RUN_FORMAT, appVersion: APP_VERSION, savedAt: new Date().toISOString() };
}

export function specOf({ experiment, model, itemSet, shard }: Omit<RunFile, 'results'>): RunSpec {
  const { name } = model.backend;
  const origin = name === 'published' || name === 'lm-eval' ? name : undefined;
  return { experiment, recipe: model.recipe, quantization: model.quantization, itemSet, shard, origin };
}

export function sideOf(file: RunFile): Side {
  return { spec: specOf(file), answersBySeed: file.counts?.map(({ cells }) => cells) ?? [file.results] };
}

/** Notes a backend that the run has not used before. */
export function alsoOn(model: RunModel, used: RunModel['backend']): RunModel {
  const { backend: first, otherBackends = [] } = model;
  const isKnown = [first, ...otherBackends].some(({ name, device }) => name === used.name && device === used.device);
  return isKnown ? model : { ...model, otherBackends: [...otherBackends, used] };
}

export function parseRunFile(json: unknown): RunFile {
  // Reading by the run's own task names the damaged field, where a union could only name the result.
  const task = z.object({ experiment: z.object({ task: z.string() }) }).safeParse(json).data?.experiment.task;
  const result = task === 'premise-selection' ? premiseItem.extend(outcome.shape) : familyItem.extend(outcome.shape);
  const wording = { kind: 'a Lengthwise run', noun: 'run', subject: 'The run' };
  const read = parseVersioned(json, RUN_FORMAT, runFileSchema.extend({ results: z.array(result) }), wording);
  // Before version 3, results were in order of arrival.
  const file = { ...read, results: read.results.map((own, place) => ({ ...own, order: own.order ?? place })) };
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
  const spec = specOf(file);
  parseExperiment(file.experiment);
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
  const formulas = new Set<string>();
  for (const item of [...results, ...(file.itemSet?.items ?? [])]) {
    if ('hypothesis' in item)
      for (const text of [item.hypothesis, ...item.knowledgeBase, ...item.premises]) formulas.add(text);
  }
  for (const text of formulas) parseFormula(text);
}
