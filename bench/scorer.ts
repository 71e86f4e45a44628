import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { dressedAnswers, DRESSINGS } from '../e2e/support/dressings';
import { fixture, parseLines } from '../e2e/support/fixtures';
import { withPatterns } from '../src/formats/lm-eval/patterns';
import { seededRandom } from '../src/stats/random';
import { integers } from '../src/stats/series';
import { answerKeySchema, ownScore } from '../src/tasks/own/score';
import { TASKS, type AnyItem, type TaskName } from '../src/tasks/registry';
import { PYTHON, scratchFile } from './python';

const SCORE_ALL = `import json, sys, utils
print(json.dumps([utils.process_results(doc, [doc["response"]]) for doc in json.load(sys.stdin)]))`;
const JOINTS = [
  ' or ',
  ', not ',
  ' = ',
  '\n',
  ' ',
  ',',
  '.',
  ' is ',
  '; answer: ',
  ' because ',
  ' -',
  ' nine ',
  ', ',
  ', so ',
  ' (',
  ' + ',
  ' 1/2 ',
  ' x 10^',
  ' idea. ',
];

/** The scorer that an lm-eval task carries against our own: on the fixed cases, on dressed answers, and on jumbles of those. */
export async function measureScorer(): Promise<void> {
  const fixed = parseLines(readFileSync(fixture('responses/task-responses.jsonl'), 'utf8')) as (AnyItem & {
    task: TaskName;
    response: string;
  })[];
  const dressed = await dressedAnswers(40);
  const random = seededRandom('jumbles');
  const jumbles = dressed.map((own, place) => ({
    ...own,
    response: integers(0, random.int(1, 2))
      .map(() =>
        dressed[place - (place % (2 * DRESSINGS.length)) + random.int(0, 2 * DRESSINGS.length - 1)].response.trim(),
      )
      .join(random.pick(JOINTS)),
  }));
  const builtIn = [...fixed.map(({ task, response, ...item }) => ({ task, response, item })), ...dressed, ...jumbles];
  const ofOwnTasks = JSON.parse(readFileSync(fixture('own-responses.json'), 'utf8')) as { response: string }[];
  const cases = [
    ...builtIn.map(({ task, item, response }) => ({
      task,
      response,
      key: TASKS[task].answerKey(item),
      ...TASKS[task].score(item, response.trim()),
    })),
    ...ofOwnTasks.map(({ response, ...given }) => {
      const key = answerKeySchema.parse({ question: '12 * 7', isCased: false, ...given });
      return { task: 'own', response, key, ...ownScore(key, response) };
    }),
  ];
  const source = readFileSync(new URL('../src/formats/lm-eval/scorer.py', import.meta.url), 'utf8');
  const script = scratchFile('utils.py', withPatterns(source));
  const input = JSON.stringify(cases.map(({ key, response }) => ({ key: JSON.stringify(key), response })));
  const printed = execFileSync(PYTHON, ['-c', SCORE_ALL], { cwd: dirname(script), input, maxBuffer: 1e8 });
  const theirs = JSON.parse(String(printed)) as { exact_match: number; f1: number }[];
  const differing = cases.filter(
    ({ correct, f1 }, place) => theirs[place].exact_match !== Number(correct) || Math.abs(theirs[place].f1 - f1) > 1e-9,
  );
  for (const { task, response } of differing.slice(0, 10)) console.error(task, JSON.stringify(response));
  console.log(JSON.stringify({ responses: cases.length, differing: differing.length }));
  if (differing.length > 0) process.exitCode = 1;
}
