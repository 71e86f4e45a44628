import { once } from 'node:events';
import * as z from 'zod';
import { experimentCells, type Experiment } from '../experiment/schema';
import { ItemGenerator } from '../tasks/premise-selection/generator';
import { premiseList, renderPrompt } from '../tasks/premise-selection/prompt';
import { scoreResponse } from '../tasks/premise-selection/score';
import { solve } from '../tasks/premise-selection/solve';
import { blameInput } from './errors';
import { readRecords } from './read-input';

const text = z.string('must be text');
const formulas = z.union(
  [z.array(text), text.transform((joined) => joined.split(/[,;\n]/).filter((part) => part.trim()))],
  'must be a list of formulas',
);
const question = z.object({ id: z.unknown().optional(), knowledgeBase: formulas, hypothesis: text });
const answered = question.partial({ hypothesis: true }).extend({ premises: formulas.optional(), response: text });

async function printLine(value: unknown): Promise<void> {
  if (!process.stdout.write(`${JSON.stringify(value)}\n`)) await once(process.stdout, 'drain');
}

export async function printItems(experiment: Experiment): Promise<void> {
  const generator = new ItemGenerator(experiment);
  const cells = experimentCells(experiment);
  for (let index = 0; index < experiment.perCell; index++) {
    for (const item of await blameInput('', () => cells.map((cell) => generator.item(cell, index)))) {
      const { id, type, length, ...rest } = item;
      const { text: prompt, replyOpening } = renderPrompt(item, experiment);
      const answer = premiseList(item.premises);
      await printLine({ id, task: experiment.task, type, length, prompt, replyOpening, answer, ...rest });
    }
  }
}

export function printSolutions(path: string): Promise<void> {
  return printForEach(path, question, ({ id, knowledgeBase, hypothesis }) => ({
    id,
    ...solve(knowledgeBase, hypothesis),
  }));
}

export function printScores(path: string): Promise<void> {
  return printForEach(path, answered, ({ id, knowledgeBase, hypothesis, premises, response }) => {
    const gold = premises ?? (hypothesis === undefined ? [] : solve(knowledgeBase, hypothesis).premises);
    if (gold.length === 0) throw new Error('It needs its gold "premises", or a "hypothesis" to find them from.');
    return { id, ...scoreResponse({ knowledgeBase, premises: gold }, response) };
  });
}

/** Prints nothing unless every record is good, so that output lines always match input lines. */
async function printForEach<T>(path: string, schema: z.ZodType<T>, answer: (record: T) => unknown): Promise<void> {
  const answers: unknown[] = [];
  for (const { where, value } of await readRecords(path)) {
    answers.push(await blameInput(where, () => answer(parseRecord(value, schema))));
  }
  for (const line of answers) await printLine(line);
}

function parseRecord<T>(value: unknown, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  if (path.length === 0) throw new Error('This is not a JSON object.');
  const field = String(path[0]);
  throw new Error(field in (value as object) ? `"${field}" ${message}.` : `It has no "${field}".`);
}
