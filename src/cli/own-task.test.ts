import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonLines, lengthwise, linesOf } from '../../e2e/support/command-line';
import { fixture } from '../../e2e/support/fixtures';
import { saved, scratch } from '../../e2e/support/scratch';
import { integers } from '../stats/series';

const MODULE = fixture('times.js');
const ok = async (words, ...paths) => expect(await lengthwise(words, { paths })).toMatchObject({ code: 0 });

test('a module is trained on, and its model is run, probed and exported without it', async () => {
  await ok('train --steps 30 --width 16 --heads 2 --task', MODULE, '--out', scratch('model'));
  await ok('run --per-cell 8 --model', scratch('model'), '--out', scratch('run.json'));
  const [{ cells, curves }] = await linesOf('report', scratch('run.json'));
  expect(cells.map(({ seen }) => Number(seen)).join('')).toBe('1110011100');
  expect(curves.find(({ target }) => target === 'length').points).toHaveLength(3);
  const [{ labels }] = await linesOf('explain --label odd', scratch('run.json'), '--model', scratch('model'));
  expect(labels[0].lengths).toHaveLength(5);

  await ok('export --as svg', scratch('run.json'), '--out', scratch('map.svg'));
  expect(readFileSync(scratch('map.svg'), 'utf8')).toMatch(
    /^<svg.*@font-face.*Multiply · Baseline.*by 7.*seed 1 · Lengthwise/s,
  );
  await ok('export --as html', scratch('run.json'), '--out', scratch('run.html'));
  expect(readFileSync(scratch('run.html'), 'utf8')).toMatch(/<svg.*At what length does it break/s);

  const { experiment } = JSON.parse(readFileSync(scratch('run.json'), 'utf8'));
  const paths = [
    saved('again.json', JSON.stringify({ ...experiment, model: fixture('models/qwen2') })),
    '--out',
    scratch('again'),
  ];
  expect((await lengthwise('run', { paths })).stderr).toContain('“Multiply” need the module that it was made from');
});

test('a question file is a task of items, training sets, tuning and lm-eval', async () => {
  const rows = [2, 50, 900].flatMap((length) =>
    integers(1, 8).map((n) => `${n} and ${length}?;${n + length};Sums;${length}`),
  );
  const file = saved('sums.csv', `\ufeffQuestion;Answer;Type;Length\r\n${rows.join('\r\n')}\r\n`);
  const items = await linesOf('items --per-cell 9 --lengths 2-100 --task', file);
  expect(items.map(({ length }) => length)).toEqual([2, 50, 2, 50]);
  const training = JSON.stringify(await linesOf('training-set --task', file));
  expect([training.includes('and 50?'), items.filter(({ question }) => training.includes(question))]).toEqual([
    true,
    [],
  ]);
  const responses = items.map((item, place) => ({ ...item, response: place > 0 ? `It is ${item.answer}.` : '0' }));
  const scores = await linesOf('score', saved('responses.jsonl', jsonLines(responses)));
  expect(scores.map(({ correct }) => correct)).toEqual([false, true, true, true]);

  await ok('tune --examples 8 --task', file, '--model', fixture('models/qwen2'), '--out', scratch('adapter'));
  await ok('run --adapter', scratch('adapter'), '--out', scratch('tuned.json'));
  const asked = JSON.parse(readFileSync(scratch('tuned.json'), 'utf8')).results;
  expect([asked.length, asked.filter(({ question }) => training.includes(question))]).toEqual([6, []]);
  await ok('export-task --ask-all --task', file, '--out', scratch('task'));
  expect(readFileSync(scratch('task/items.jsonl'), 'utf8').trim().split('\n')).toHaveLength(24);
});

test('a run and a model of an own task, of version 1, open', async () => {
  expect((await linesOf('report', fixture('formats/run-v3-own-task.json')))[0].overall.n).toBe(4);
  await ok('run --model', fixture('formats/own-task-model-v1'), '--out', scratch('run.json'));
});
