import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { fixture, readFixture, sharedData } from '../../e2e/support/fixtures';
import { describeRun } from '../experiments/describe';
import { presetExperiment } from '../experiments/presets';
import { assertResults, importFile } from './import';
import { readJournal } from './journal-file';
import { packForLink, unpackFromLink } from './link';
import { lmEvalTask } from './lm-eval/task';
import { mergeShards } from './merge';
import { reportOf } from './report';
import { answeredIn, parseRunFile } from './run-file';
import { readSavedRun, runFileParts } from './saved-run';
import { itemsCsv } from './tables';

const bytesOf = (text) => new TextEncoder().encode(text);
const whole = readFileSync(fixture('formats/run-v3.json'));
const run = readFixture('formats/run-v3.json');

describe('a run file', () => {
  test('comes back bit for bit, and reads the same after a tool has laid it out anew', async () => {
    const saved = readSavedRun(whole);
    expect(saved.activations).toHaveLength(run.results.length);
    expect(readSavedRun(bytesOf([...runFileParts(saved)].join('')))).toEqual(saved);
    const sorted = Object.fromEntries(Object.entries(run).sort(([a], [b]) => a.localeCompare(b)));
    for (const text of [JSON.stringify(sorted, undefined, 2), `\uFEFF${whole.toString().replaceAll('\n', '\r\n')}`]) {
      expect((await importFile('run.json', bytesOf(text))).runs).toEqual([saved]);
    }
  });

  const [first, ...rest] = run.results;
  test.each([
    [{ results: [first, first, ...rest.slice(1)] }, 'an item twice'],
    [{ results: rest }, 'and its experiment has'],
    [{ results: [{ ...first, length: 30 }, ...rest] }, 'outside its grid'],
    [{ results: [{ ...first, knowledgeBase: ['pigs fly'] }, ...rest] }, 'not a formula'],
    [{ results: [{ ...first, f1: 7 }, ...rest] }, 'damaged at results.0.f1'],
    [{ activations: run.activations.slice(1) }, 'its activations'],
    [{ model: { ...run.model, width: 32 } }, 'its activations'],
    [{ version: 5 }, 'a later Lengthwise'],
  ])('is refused for its damage: %#', async (changes, cause) => {
    expect(() => readSavedRun(bytesOf(JSON.stringify({ ...run, ...changes })))).toThrow(cause);
  });

  test('is refused wherever it is cut, and by its size before it is read', async () => {
    for (const share of [0.001, 0.1, 0.5, 0.99]) {
      await expect(importFile('run.json', whole.subarray(0, share * whole.length))).rejects.toThrow(/cut short/);
    }
    await expect(importFile('run.json', { length: 3e9 })).rejects.toThrow('larger than 2.0 GB');
  });

  test('shards of different runs do not merge', () => {
    const shard = (index, changes) => ({ name: `s${index}`, file: { ...run, shard: { index, count: 2 }, ...changes } });
    expect(() => mergeShards([shard(1), shard(2, { experiment: { ...run.experiment, seed: 9 } })])).toThrow(
      'differ in seed',
    );
    expect(() => mergeShards([shard(1), shard(2, { model: { ...run.model, revision: 'other' } })])).toThrow(
      'differ in their model',
    );
    expect(() => mergeShards([shard(1), shard(2)])).toThrow('s1 lacks its activations');
    const held = (fingerprint) => ({ model: { ...run.model, fingerprint } });
    expect(() => mergeShards([shard(1, held('a')), shard(2, held('b'))])).toThrow('differ in their model');
    expect(() => mergeShards([shard(1), shard(2, { complete: false })])).toThrow('s2 is unfinished');
  });
});

test('no text of a CSV starts a formula, and numbers stay numbers', () => {
  const responses = ['=1+1', '+1', '-1', '@A1', '\t=1', ' =1', '＝1', '=1\n2', 'a,"b"\nc'];
  const file = parseRunFile(run);
  const text = itemsCsv({ ...file, results: responses.map((response) => ({ ...file.results[0], response })) });
  const rows = Papa.parse(text.slice(1), { header: true, skipEmptyLines: true }).data;
  expect(rows.map(({ response }) => response)).toEqual([
    ...responses.slice(0, -1).map((own) => `'${own}`),
    responses.at(-1),
  ]);
  expect(Number(rows[0].mean_log_probability)).toBeLessThan(0);
});

test('a journal reads the same with no last line break, with blank lines, and with a line that was cut short', () => {
  const text = readFileSync(fixture('formats/journal-v1.jsonl'), 'utf8');
  for (const variant of [text.trimEnd(), `${text}\n\n`, `${text}{"entry":{"kind"`])
    expect(readJournal(Buffer.from(variant))).toMatchObject({
      results: { length: 4 },
      length: Buffer.byteLength(text) - 1,
    });
});

test('a link holds any text, and is refused if it is cut, changed, later or huge', () => {
  const experiment = { ...presetExperiment(), instructions: 'Ünï 😀 <b>&#?' };
  const packed = packForLink(experiment);
  expect([packed.length < 600, /^[\w.-]+$/.test(packed), unpackFromLink(packed)]).toEqual([true, true, experiment]);
  for (const bad of [
    packed.slice(0, -2),
    packed.slice(0, 50),
    `1.A${packed.slice(2)}`,
    '',
    packForLink('a'.repeat(1e7)),
  ]) {
    expect(() => unpackFromLink(bad)).toThrow('cut short or damaged');
  }
  expect(() => unpackFromLink(`2${packed.slice(1)}`)).toThrow('a later Lengthwise');
});

test('an lm-eval task has the run’s prompts, and says what it changes', async () => {
  const { files, changes, name } = await lmEvalTask({ experiment: { ...run.experiment, answerMode: 'constrained' } });
  const prompts = files['items.jsonl']
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).prompt);
  expect(prompts).toEqual(run.results.filter(({ further }) => !further).map(({ prompt }) => prompt));
  expect(changes.join(' ')).toMatch(/further items.*cannot constrain.*token limit/);
  expect(files[`${name}.yaml`]).toMatch(/repetition_penalty: 1\.0\n/);
});

test.each([
  ['Qwen/Qwen2.5-0.5B-Instruct-GGUF:Q4_K_M', 'Qwen/Qwen2.5-0.5B-Instruct,'],
  ['onnx-community/Qwen2.5-0.5B-Instruct', 'Qwen/Qwen2.5-0.5B-Instruct,'],
  ['someone/other-GGUF', 'MODEL,'],
  ['onnx-community/other', 'MODEL,'],
  ['./gguf-tests/tuned', './gguf-tests/tuned,'],
  ['someone/other', 'someone/other,'],
])('an lm-eval task on %s names a model that Python loads, or none', async (model, named) => {
  const { command } = await lmEvalTask({ experiment: { ...run.experiment, model, adapter: 'a/b' } });
  expect(command).toContain(`pretrained=${named}`);
});

test('logged samples with another prompt are refused, and another score is reported', async () => {
  const lines = readFileSync(fixture('formats/lm-eval-samples-v1.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const read = (first) =>
    importFile('samples.jsonl', bytesOf([first, ...lines.slice(1)].map((line) => JSON.stringify(line)).join('\n')));
  await expect(read({ ...lines[0], arguments: { gen_args_0: { arg_0: 'Five shots' } } })).rejects.toThrow(
    'Line 1: Its prompt is not',
  );
  await expect(read({ ...lines[0], doc: { question: 'Other' } })).rejects.toThrow(
    'not a sample of a task that Lengthwise exported',
  );
  expect(
    (await read({ ...lines[0], exact_match: 1 - lines[0].exact_match })).runs[0].file.model.backend.reason,
  ).toContain('differs on 1 item');
});

test('a result table names the line and the value that it cannot read', async () => {
  const read = (rows) => importFile('r.csv', bytesOf(`Results\n\nModel;Seed;type_2_len_1\n${rows}`));
  expect(reportOf((await read('q;1;12,5\n\nQ;2;2.0E+01%')).runs[0].file).cells[0]).toMatchObject({
    n: 100,
    correct: 16.25,
  });
  await expect(importFile('r.csv', bytesOf('model,setting,type_2_len_1\nq,mind,1'))).rejects.toThrow(
    'Line 2: its method is "mind"',
  );
  await expect(importFile('r.csv', bytesOf('model,type_2_len_1_mean\nq,1'))).rejects.toThrow('no column such as');
  await expect(read('q;1;120')).rejects.toThrow('Line 4: type_2_len_1 is "120"');
  await expect(read('q;1;10\nq;1;11')).rejects.toThrow('Line 5 gives other figures than line 4');
});

test('an item whose gold answer is not its proof is refused', async () => {
  const item = { knowledgeBase: ['all a are b', 'all b are c'], hypothesis: 'all a are c', premises: ['all a are b'] };
  await expect(importFile('i.jsonl', bytesOf(JSON.stringify(item)))).rejects.toThrow(
    'Line 1: Its "premises" are not the minimal proof',
  );
});

test('a lesson, a label file and a model’s task open through the same reader, and are no results', async () => {
  const read = (name) => importFile(name, readFileSync(fixture(`formats/${name}`)));
  const lesson = await read('lesson-v1.json');
  expect(lesson.lesson.title).toBe(readFixture('formats/lesson-v1.json').title);
  expect(() => assertResults(lesson)).toThrow('It is a lesson');
  const labels = await read('labels-v1.jsonl');
  expect(labels.labels.texts.length).toBeGreaterThan(0);
  expect(() => assertResults(labels)).toThrow('It is a label file');
  const task = await read('own-task-model-v1/task.json');
  expect(task.task.cells).toEqual(readFixture('formats/own-task-model-v1/task.json').cells);
  await expect(read('task-hashes-v2/task.json')).rejects.toThrow('only hashes');
});

const published = sharedData('premise-selection');
describe.skipIf(!published)('the paper’s files (skipped where they are absent)', () => {
  const imported = (name) => importFile(name, readFileSync(join(published, name)));

  test.each([
    ['short-to-long', 'Baseline · short-to-long · qwen-7b · published', [77.3, 69.7, 67.0, 54.7, 46.3]],
    ['long-to-short', 'MIND · long-to-short · qwen-3b · published', [6.0, 23.0, 42.7, 53.7, 57.0]],
  ])('the %s table gives the published figure', async (regime, title, figure) => {
    const { file } = (await imported(`published-${regime}.csv`)).runs.find(
      (own) => describeRun(answeredIn(own.file)).title === title,
    );
    const cells = reportOf(parseRunFile(JSON.parse(JSON.stringify(file)))).cells.filter(({ type }) => type === 1);
    expect(cells.map(({ correct, n }) => Number(((100 * correct) / n).toFixed(1)))).toEqual(figure);
  });

  test('the core table, the items and the wrong answers import', async () => {
    expect((await imported('published-core.csv')).runs).toHaveLength(10);
    expect((await imported('items.jsonl')).itemSet).toMatchObject({ isPublished: true, items: { length: 1164 } });
    const { runs } = await imported('wrong-answers.jsonl');
    expect(runs.map(({ file }) => reportOf(parseRunFile(file)).overall.correct)).toEqual([0, 0, 0, 0, 0]);
  });
});
