import * as z from 'zod';
import { trainingSet } from '../formats/training-set';
import { taskExperiment } from '../runs/grid/presets';
import { experimentCells } from '../runs/grid/schema';
import { scoreAnswer, solveQuestion } from '../tasks/families/score';
import { scoreResponse } from '../tasks/premise-selection/score';
import { solve } from '../tasks/premise-selection/solve';
import { judge } from '../tasks/questions/judge';
import { LETTERS } from '../tasks/questions/question-set';
import { DEFAULT_TASK, FAMILIES, FAMILY_NAMES, TASKS } from '../tasks/registry';
import { formulaList, parseRecord } from '../text/records';
import { oneOf } from '../text/settings';
import { blameInput } from './errors';
import { experimentFrom, givenSettings, givenTask, type Options } from './flags';
import { printLine } from './print';
import { readRecords, readSettings } from './read-input';
import { runExperimentFrom } from './run-settings';

const EXAMPLES_PER_CELL = 100;

const text = z.string('must be text');
const problem = z.object({ id: z.unknown().optional(), knowledgeBase: formulaList, hypothesis: text });
const answeredProblem = problem
  .partial({ hypothesis: true })
  .extend({ premises: formulaList.optional(), response: text });
const question = z.object({ id: z.unknown().optional(), task: oneOf(FAMILY_NAMES), question: text });
const answeredQuestion = question.extend({ steps: text.nullish(), response: text });
const answerText = z
  .union([z.string().trim().min(1, 'has an empty entry'), z.number(), z.boolean()], 'must be a list of texts')
  .transform(String);
const answerList = z.array(answerText, 'must be a list of texts');
/** A row as `dataset` prints it. */
const answeredRow = z.object({
  id: z.unknown().optional(),
  question: text,
  answers: answerList.min(1, 'must have an answer'),
  needsAll: z.boolean('must be true or false').optional(),
  choices: answerList.max(LETTERS.length, `must have at most ${LETTERS.length} options`).optional(),
  wrongAnswers: answerList.optional(),
  labels: answerList.optional(),
  response: text,
});

/** Bare prompts at the published sizes, unless the flags say otherwise. */
export async function printItems(options: Options): Promise<void> {
  const given = await givenSettings(options);
  const preset = taskExperiment(givenTask(given) ?? DEFAULT_TASK, 'paper');
  const experiment = await experimentFrom({ ...preset, prompt: 'baseline', instructions: '', perCell: 1 }, given);
  const task = TASKS[experiment.task];
  const items = task.testItems(experiment);
  const cells = experimentCells(experiment);
  for (let index = 0; index < experiment.perCell; index++) {
    const stocked = cells.filter((cell) => index < (task.questionsIn?.(cell)?.kept ?? Infinity));
    for (const item of await blameInput('', () => stocked.map((cell) => items.item(cell, index)))) {
      const { id, type, length, ...rest } = item;
      const { text: prompt, replyOpening } = task.prompt(item, experiment);
      const candidates = experiment.answerMode === 'choice' ? task.candidates(item, experiment.choices) : undefined;
      await printLine({
        id,
        task: experiment.task,
        type,
        length,
        prompt,
        replyOpening,
        ...rest,
        answer: task.gold(item),
        candidates,
      });
    }
  }
}

/** Its defaults are those of `run`, so that the same settings train and test a model on the same wording. */
export async function printTrainingSet(path: string | undefined, options: Options & { preset: string }): Promise<void> {
  const file = { ...(await readSettings(path)), perCell: EXAMPLES_PER_CELL };
  const experiment = await runExperimentFrom(await givenSettings(options, file), options.preset);
  await blameInput('', async () => {
    for (const example of trainingSet(experiment)) await printLine(example);
  });
}

const isQuestion = (record: unknown): record is object =>
  typeof record === 'object' && record !== null && 'question' in record && !('knowledgeBase' in record);

export function printSolutions(path: string): Promise<void> {
  return printForEach(path, (record) => {
    if (isQuestion(record)) {
      const { id, task, question: asked } = parseRecord(record, question);
      const { answer, steps, length, form } = solveQuestion(FAMILIES[task], asked);
      return { id, answer: answer.join(form.separator), steps: steps?.join(' '), length };
    }
    const { id, knowledgeBase, hypothesis } = parseRecord(record, problem);
    return { id, ...solve(knowledgeBase, hypothesis) };
  });
}

export function printScores(path: string): Promise<void> {
  return printForEach(path, (record) => {
    if (isQuestion(record) && 'answers' in record && !('task' in record)) {
      const { id, labels, response, ...asked } = parseRecord(record, answeredRow);
      const stray = asked.answers.find((answer) => asked.choices?.includes(answer) === false);
      if (stray) throw new Error(`Its answer "${stray}" is not the text of one of its "choices".`);
      return { id, correct: judge(asked, { labels }, response).correct };
    }
    if (isQuestion(record)) {
      const { id, task, question: asked, steps, response } = parseRecord(record, answeredQuestion);
      return { id, ...scoreAnswer(asked, solveQuestion(FAMILIES[task], asked), response, Boolean(steps)) };
    }
    const { id, knowledgeBase, hypothesis, premises, response } = parseRecord(record, answeredProblem);
    const gold = premises ?? (hypothesis === undefined ? [] : solve(knowledgeBase, hypothesis).premises);
    if (gold.length === 0) throw new Error('It needs its gold "premises", or a "hypothesis" to find them from.');
    return { id, ...scoreResponse({ knowledgeBase, premises: gold }, response) };
  });
}

/** Prints nothing unless every record is good, so that output lines always match input lines. */
async function printForEach(path: string, answer: (record: unknown) => unknown): Promise<void> {
  const answers: unknown[] = [];
  for (const { where, value } of await readRecords(path)) answers.push(await blameInput(where, () => answer(value)));
  for (const line of answers) await printLine(line);
}
