import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, lengthwise, linesOf, started } from '../../e2e/support/command-line';
import { fixture, parseLines, readFixture } from '../../e2e/support/fixtures';
import { saved, scratch } from '../../e2e/support/scratch';
import { FAMILY_NAMES } from '../tasks/registry';

const MODEL = fixture('models/qwen2');

test('items, solve and score agree with each other', async () => {
  const items = await linesOf('items --task premise-selection --per-cell 2 --seed 7 --prompt mind');
  expect(items).toHaveLength(194);
  expect(Object.keys(items[0])).toEqual(
    expect.arrayContaining([
      'id',
      'task',
      'type',
      'length',
      'prompt',
      'answer',
      'knowledgeBase',
      'hypothesis',
      'premises',
      'study',
    ]),
  );
  expect(await linesOf('items --per-cell 2 --seed 7 --prompt mind --types 3 --lengths 4')).toEqual(
    items.filter(({ type, length }) => type === 3 && length === 4),
  );
  const file = saved(
    'items.jsonl',
    jsonLines(items.map((item, index) => ({ ...item, response: index % 2 ? item.answer : '?' }))),
  );
  expect(await linesOf('solve', file)).toEqual(
    items.map(({ id, premises, type, length }) => ({ id, premises, type, length })),
  );
  expect((await linesOf('score', file)).map(({ correct, errors }) => [correct, errors.includes('malformed')])).toEqual(
    items.map((_, index) => [index % 2 === 1, index % 2 === 0]),
  );
});

for (const task of FAMILY_NAMES) {
  test(`items, solve and score agree on ${task}`, async () => {
    const items = await linesOf(`items --task ${task} --seen 3-4 --prompt few-shot --scratchpad --answer-mode choice`);
    const wrong = ({ candidates, answer }) => candidates.find((text) => text !== answer);
    const answered = items.map((item, index) => ({ ...item, response: index % 2 ? item.answer : wrong(item) }));
    const file = saved('items.jsonl', jsonLines(answered));
    expect(await linesOf('solve', file)).toMatchObject(
      items.map(({ id, answer, length }) => ({ id, answer: answer.split('answer: ').at(-1), length })),
    );
    expect((await linesOf('score', file)).map(({ correct }) => correct)).toEqual(
      items.map((_, index) => index % 2 === 1),
    );
    expect(new Set(items.flatMap(({ study }) => study.map(({ length }) => length)))).toEqual(new Set([3, 4]));
  });
}

test('score takes rows of a question set', async () => {
  const path = fixture('responses/question-responses.jsonl');
  const expected = parseLines(readFileSync(path, 'utf8')).map(({ right }) => ({ correct: right }));
  expect(await linesOf('score', path)).toEqual(expected);
});

test('files read the same however they were saved', async () => {
  const records = ['all é are b', 'some é are b'].map((hypothesis) => ({ knowledgeBase: ['all é are b'], hypothesis }));
  const text = jsonLines(records);
  const expected = [2, 4].map((type) => ({ premises: ['all é are b'], type, length: 1 }));
  for (const content of [
    `\uFEFF${text.replace('\n', '\r\n\r\n')}\r\n`,
    Buffer.from(`\uFEFF${text}`, 'utf16le'),
    Buffer.from(text, 'latin1'),
    JSON.stringify(records, null, 2),
  ]) {
    expect(await linesOf('solve', saved('variant.jsonl', content))).toEqual(expected);
  }
});

test('bad input exits 2 with one line that names the cause', async () => {
  const good = JSON.stringify({ knowledgeBase: ['all a are b'], hypothesis: 'all a are b' });
  const run = readFixture('formats/run-v1.json');
  const out = scratch('out.json');
  for (const [words, paths, cause] of [
    ['nonsense', [], 'no command "nonsense"'],
    ['items --colour red', [], "unknown option '--colour'"],
    ['items --task chess', [], 'must be one of premise-selection, variable-chain'],
    ['items --per-cell 0', [], '--per-cell is "0", but must be a whole number from 1 to 10000'],
    ['items --types 8', [], 'from 1 to 7'],
    ['items --lengths 9-2', [], '--lengths is "9-2"'],
    ['items --lengths 30', [], 'lengths up to 24'],
    ['items --base-size big', [], '"paper" or a whole number'],
    ['--port http', [], '--port is "http"'],
    ['solve', [scratch('absent.jsonl')], 'no such file'],
    ['solve', [saved('broken.jsonl', `${good}\n{"knowledgeBase":`)], 'line 2: This is not valid JSON'],
    [
      'solve',
      [saved('false.jsonl', `${good}\n${good.replace('"all a are b"}', '"no a are b"}')}`)],
      'line 2: "no a are b" does not follow',
    ],
    ['score', [saved('silent.jsonl', good)], 'line 1: It has no "response"'],
    ['report', [saved('other.json', good)], 'not a Lengthwise run'],
    ['report', [saved('later.json', JSON.stringify({ ...run, version: 5 }))], 'a later Lengthwise'],
    ['report', [saved('damaged.json', JSON.stringify({ ...run, results: [{}] }))], 'damaged at results.0'],
    ['solve', [saved('task.jsonl', '{"question": "parity: 1"}')], 'line 1: It has no "task"'],
    ['items --task parity --types 5', [], 'from 1 to 4 for parity'],
    ['run --model tiny --lengths 9 --out', [out], 'more terms than tiny has symbols for'],
    ['run --model tiny --task parity --out', [out], 'tiny was trained on premise-selection alone'],
    [
      'run --out',
      [out, '--model', fixture('models/llama'), '--adapter', fixture('adapters/linear')],
      'but the base model implies',
    ],
    ['train --encoding sine --out', [out], '--encoding is "sine", but must be one of rope'],
    ['train --seeds 9 --out', [out], 'from 1 to 5'],
    ['train --out', [MODEL], 'already holds a model'],
    ['run --shard 3/2 --out', [out], 'must be i/n'],
    ['run --shard 1/2 --extra 5 --out', [out], 'a shard can have none'],
    ['run --min-accuracy 80 --out', [out], 'from 0 to 1'],
    ['run --model', [MODEL], '--out'],
    ['run --out', [scratch('no/such/folder.json')], 'Cannot write'],
    ['run --out', [out, saved('experiment.json', '{"percell": 3}')], 'no setting "percell"'],
    ['run --out', [out, '--model', fixture('models')], 'no config.json'],
  ]) {
    const { code, stdout, stderr } = await lengthwise(words, { paths });
    expect({ code, stdout, lines: stderr.trim().split('\n') }).toEqual({
      code: 2,
      stdout: '',
      lines: [expect.stringContaining(cause)],
    });
  }
});

for (const version of [1, 2, 3, 4]) {
  test(`a version ${version} run still reports`, async () => {
    const { results, curves, model } = readFixture(`formats/run-v${version}.json`);
    const [report] = await linesOf('report', fixture(`formats/run-v${version}.json`));
    const even = results.filter(({ further }) => !further);
    expect(report.overall).toMatchObject({ n: even.length, correct: even.filter(({ correct }) => correct).length });
    expect([report.curves, report.model.recipe]).toEqual([curves, model.recipe]);
  });
}

test('the server gives the app and the checkpoint, and nothing else', async () => {
  const folder = scratch('model');
  mkdirSync(folder);
  for (const file of readdirSync(MODEL)) writeFileSync(join(folder, file), readFileSync(join(MODEL, file)));
  writeFileSync(join(folder, 'notes.txt'), 'private');
  saved('outside.json', '{}');

  const child = started('--port 0 --model', { paths: [folder] });
  try {
    const { hostname, port } = new URL(/http\S+/.exec(await once(child.stdout, 'data'))[0]);
    const ask = (path, headers) =>
      new Promise((resolve) =>
        get({ hostname, port, path, headers, agent: false }, (response) => resolve(response.resume())),
      );
    expect(hostname).toBe('127.0.0.1');
    expect((await ask('/')).headers).toMatchObject({
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-embedder-policy': 'require-corp',
    });
    expect((await ask('/model/config.json')).statusCode).toBe(200);
    for (const path of [
      '/model/notes.txt',
      '/model/../outside.json',
      '/model/..%2foutside.json',
      '/../cli/main.js',
      '/%',
    ]) {
      expect((await ask(path)).statusCode, path).toBe(404);
    }
    expect((await ask('/model/config.json', { host: 'elsewhere.example' })).statusCode).toBe(403);
    expect(await lengthwise(`--port ${port}`)).toMatchObject({ code: 2, stderr: expect.stringContaining('in use') });
  } finally {
    child.kill();
  }
});

test('samples that lm-eval logged import as a run, with its scores', async () => {
  const samples = fixture('formats/lm-eval-samples-v1.jsonl');
  const [{ note }] = await linesOf('import --model qwen2 --out', scratch('run.json'), samples);
  expect(note).toContain('every score agrees');
  expect((await linesOf('report', scratch('run.json')))[0]).toMatchObject({
    backend: 'lm-eval',
    complete: true,
    model: { name: 'qwen2' },
  });
});
