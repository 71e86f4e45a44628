// The records of `items`, each with a `response` that some other program added, as runs.
import * as z from 'zod';
import { taskExperiment } from '../experiments/presets';
import { scoredAnswer } from '../experiments/results';
import { experimentCells, parseExperiment, type Experiment } from '../experiments/experiment';
import { groupBy } from '../stats/series';
import { cellKey } from '../tasks/grid';
import { ITEM_LIMITS } from '../tasks/grid-task';
import { assemble } from '../tasks/own/assemble';
import { nameOf, OWN_NAME } from '../tasks/own/outline';
import { ownItemSchema, type OwnItem } from '../tasks/own/own-task';
import type { PremiseItem } from '../tasks/premise-selection/generator';
import { adoptTask, DEFAULT_TASK, TASK_NAMES, TASKS, taskSetting, type AnyItem } from '../tasks/registry';
import { SCORER_VERSION } from '../tasks/scoring/stated';
import { messageOf } from '../text/errors';
import { parseRecord, type JsonRecord } from '../text/records';
import { counted } from '../text/units';
import { UNNAMED_MODEL } from './parts';
import { parseRunFile, runFileStamp, type RunFile } from './run-file';

/** A data frame writes a number where a text looks like one. */
const text = z.union([z.string(), z.number(), z.boolean()], 'must be text').transform(String);
const recordSchema = z.object({
  task: z.string('must be text').refine((name) => TASK_NAMES.includes(name) || OWN_NAME.test(name), 'is not a task'),
  model: text.optional(),
  prompt: z.string('must be text').default(''),
  replyOpening: z.string('must be text').optional(),
  answer: text.optional(),
  candidates: z.array(text, 'must be a list of texts').optional(),
  response: text.optional(),
});

type Answered = z.infer<typeof recordSchema> & { where: string; item: AnyItem };

const has = (value: unknown, field: string) => typeof value === 'object' && value !== null && field in value;

export function areAnsweredItems(records: JsonRecord[]): boolean {
  return has(records.at(0)?.value, 'task') && records.some(({ value }) => has(value, 'response'));
}

/** A run for each model, task and seed. `model` names that of the records which name none. */
export function readAnsweredItems(records: JsonRecord[], model = UNNAMED_MODEL): RunFile[] {
  const all = records.map(readRecord);
  const groups = groupBy(all, (record) => JSON.stringify([record.model, record.task, seedOf(record.item)]));
  const runs = [...groups.values()]
    .filter((group) => group.some(({ response }) => response !== undefined))
    .map((group) => runOf(group, group[0].model?.trim() || model));
  if (runs.length === 0) throw new Error('None of its records has a "response".');
  return runs;
}

function readRecord({ where, value }: JsonRecord): Answered {
  try {
    if (typeof value !== 'object' || value === null) throw new Error('This is not a JSON object.');
    // A data frame writes null for a field that a record lacks.
    const fields = Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
    const record = parseRecord(fields, recordSchema);
    const schema = TASK_NAMES.includes(record.task) ? TASKS[record.task].itemSchema : ownItemSchema;
    const { data: item, error } = schema.safeParse({ ...fields, answer: record.answer });
    if (error) throw new Error(`Its "${String(error.issues[0].path[0])}" is not as lengthwise items printed it.`);
    return { ...record, where, item };
  } catch (cause) {
    throw new Error(`${where}: ${messageOf(cause)}`, { cause });
  }
}

const seedOf = ({ id }: AnyItem) => Number(/^s(\d+)-/.exec(id)?.[1] ?? 1);

function runOf(given: Answered[], model: string): RunFile {
  const twice = [...groupBy(given, ({ item }) => item.id).values()].find(({ length }) => length > 1);
  if (twice) {
    const [first, second] = twice;
    throw new Error(`${first.where} and ${second.where.toLowerCase()} have the same "id". Give each answer's "model".`);
  }
  const records = Object.hasOwn(TASKS, given[0].task) ? given : withTaskOfTheirOwn(given);
  const experiment = experimentOf(records, model);
  const cells = new Set(experimentCells(experiment).map(cellKey));
  // A request that failed is no wrong answer.
  const answered = records.flatMap((record) =>
    record.response === undefined ? [] : [{ ...record, response: record.response }],
  );
  const results = answered.map(({ where, item, prompt, replyOpening, response }, order) => {
    const asked = replyOpening === undefined ? prompt : `${prompt}\n${replyOpening}`;
    try {
      if (!cells.has(cellKey(item))) throw new Error('Its task has no item of that type and length.');
      return scoredAnswer({ ...item, order }, { prompt: asked, response: response.trim(), cutOff: false }, experiment);
    } catch (cause) {
      throw new Error(`${where}: ${messageOf(cause)}`, { cause });
    }
  });
  const unanswered = records.length - answered.length;
  const leftOut = unanswered > 0 ? ` Left out for lack of a response: ${counted(unanswered, 'item')}.` : '';
  const backend = { name: 'imported', device: 'answered elsewhere', reason: `It was scored here.${leftOut}` };
  const file = { ...runFileStamp(), scorer: SCORER_VERSION, experiment, model: { name: model, backend } };
  return parseRunFile({ ...file, complete: true, seconds: 0, results, curves: [] });
}

const ascending = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);

/** Without its file, an own task is made anew from the records, and its types have numbers for names. */
function withTaskOfTheirOwn(records: Answered[]): Answered[] {
  const types = ascending(records.map(({ item }) => item.type));
  const items = records.map(({ item }) => ({ ...(item as OwnItem), type: 1 + types.indexOf(item.type) }));
  const about = { title: records[0].task.replace(/-[^-]*$/, ''), source: 'module', instructions: '' } as const;
  const { outline } = assemble({ ...about, typeNames: types.map((type) => `Type ${type}`) }, items);
  const { task } = adoptTask({ task: nameOf(outline), ownTask: outline });
  return records.map((record, place) => ({ ...record, task, item: items[place] }));
}

/** The settings that the records show. */
function experimentOf(records: Answered[], model: string): Experiment {
  const [{ task }] = records;
  const items = records.map(({ item }) => item);
  const most = (counts: number[]) => counts.reduce((a, b) => Math.max(a, b), 0);
  const studyCount = most(items.map(({ study = [] }) => study.length));
  const isChoice = records.every(
    ({ candidates, response }) => response === undefined || candidates?.includes(response),
  );
  return parseExperiment({
    ...taskExperiment(task),
    model,
    seed: seedOf(items[0]),
    types: ascending(items.map(({ type }) => type)),
    lengths: ascending(items.map(({ length }) => length)),
    perCell: most([...groupBy(items, cellKey).values()].map(({ length }) => length)),
    ...(taskSetting(task).ownTask?.source === 'question file' && { askAll: true }),
    prompt: studyCount > 0 ? 'mind' : 'baseline',
    ...(studyCount > 0 && { studyCount }),
    scratchpad: items.every((item) => 'steps' in item),
    layout: records[0].replyOpening === undefined ? 'published' : 'chat',
    instructions: '',
    answerMode: isChoice ? 'choice' : 'free',
    ...(isChoice && { choices: most(records.map(({ candidates = [] }) => candidates.length)) }),
    ...(task === DEFAULT_TASK && premiseSettings(items as PremiseItem[])),
  });
}

function premiseSettings(items: PremiseItem[]): Pick<Experiment, 'baseSize' | 'terms'> {
  // A study example may use a distractor, so the item with the most tells how many there are.
  const distractors = items.map(({ knowledgeBase, premises, study = [] }) => {
    const used = new Set([premises, ...study.map((example) => example.premises)].flat());
    return knowledgeBase.length - used.size;
  });
  // A small base is its item's alone, and has its name.
  const isSmall = items.every(({ id, base }) => id === base);
  return {
    baseSize: isSmall ? Math.min(ITEM_LIMITS.distractors, Math.max(...new Set(distractors))) : 'paper',
    terms: /\bx\d+\b/.test(items[0].hypothesis) ? 'symbols' : 'pseudowords',
  };
}
