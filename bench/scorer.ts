import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { changedAnswers, dressedAnswers, DRESSINGS } from '../e2e/support/dressings';
import { fixture, parseLines } from '../e2e/support/fixtures';
import { withPatterns } from '../src/formats/lm-eval/patterns';
import { seededRandom } from '../src/stats/random';
import { integers } from '../src/stats/series';
import { ownScore } from '../src/tasks/own/score';
import { answerKeyOf } from '../src/tasks/questions/wording';
import type { Question } from '../src/tasks/questions/question-set';
import { jsonRecords } from '../src/text/records';
import { answerKeySchema } from '../src/tasks/scoring/verdict';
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

/** The fixed responses to files' and modules' questions, by each metric, and with and without capitals. */
function ownCases() {
  const names = ['own-responses.json', 'responses/whole-responses.jsonl', 'responses/question-responses.jsonl'];
  const records = names.flatMap((name) => jsonRecords(readFileSync(fixture(name), 'utf8'), String));
  return [{}, { isCased: true }, { metric: 'contains' }].flatMap((variant) =>
    records.map(({ value }) => {
      const record = value as Partial<Question> & { response: string; labels?: string[] };
      const given = record.answers ? answerKeyOf({ ...(record as Question), wrongAnswers: record.labels }, {}) : record;
      const key = answerKeySchema.parse({ question: '12 * 7', isCased: false, ...given, ...variant });
      return { key, response: record.response };
    }),
  );
}

/** The scorer that an lm-eval task carries against our own: on the fixed cases, on dressed answers, and on jumbles of those. */
export async function scorerDifferences(items: number, dressings = DRESSINGS) {
  const fixed = parseLines(readFileSync(fixture('responses/task-responses.jsonl'), 'utf8')) as (AnyItem & {
    task: TaskName;
    response: string;
  })[];
  const dressed = [...(await dressedAnswers(items)), ...(await changedAnswers(Math.ceil(items / 4)))];
  const random = seededRandom('jumbles');
  /** Each response, joined to some that stand near it. */
  const jumbled = <Case extends { response: string }>(all: Case[]) =>
    all.map((each, place) => {
      const near = all.slice(Math.max(0, place - DRESSINGS.length), place + DRESSINGS.length);
      const parts = integers(0, random.int(1, 2)).map(() => random.pick(near).response.trim());
      return { ...each, response: parts.join(random.pick(JOINTS)) };
    });
  const builtIn = [
    ...fixed.map(({ task, response, ...item }) => ({ task, response, item })),
    ...dressed,
    ...jumbled(dressed),
  ];
  const plain = ownCases();
  const wrapped = plain.flatMap((each) => dressings.map((dress) => ({ ...each, response: dress(each.response, 'x') })));
  const cases = [
    ...builtIn.map(({ task, item, response }) => ({
      task,
      response,
      key: TASKS[task].answerKey(item),
      ...TASKS[task].score(item, response.trim()),
    })),
    ...[...wrapped, ...jumbled(wrapped)].map(({ key, response }) => ({
      task: key.answer,
      response,
      key,
      ...ownScore(key, response.trim()),
    })),
  ];
  const source = readFileSync(new URL('../src/formats/lm-eval/scorer.py', import.meta.url), 'utf8');
  const script = scratchFile('utils.py', withPatterns(source));
  const input = JSON.stringify(cases.map(({ key, response }) => ({ key: JSON.stringify(key), response })));
  const printed = execFileSync(PYTHON, ['-c', SCORE_ALL], { cwd: dirname(script), input, maxBuffer: 1e8 });
  const theirs = JSON.parse(String(printed)) as { exact_match: number; f1: number }[];
  const differing = cases.filter(
    ({ correct, f1 }, place) => theirs[place].exact_match !== Number(correct) || Math.abs(theirs[place].f1 - f1) > 1e-9,
  );
  return { cases, differing };
}

export async function measureScorer(): Promise<void> {
  const { cases, differing } = await scorerDifferences(40);
  for (const { task, response } of differing.slice(0, 10)) console.error(task, JSON.stringify(response));
  console.log(JSON.stringify({ responses: cases.length, differing: differing.length }));
  if (differing.length > 0) process.exitCode = 1;
}
