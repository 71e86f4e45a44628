import { expect, test } from 'vitest';
import { describeRun } from '../experiments/describe';
import { taskOfQuestions } from '../tasks/own/from-questions';
import { addOwnTask, TASK_NAMES, taskSetting } from '../tasks/registry';
import { importFile } from './import';
import { itemRecords, scoredRecord } from './item-records';
import { reportOf } from './report';
import { answeredIn } from './run-file';

/** Right at the first length. */
const answered = ({ lengths = [2, 3], ...settings }) =>
  [...itemRecords({ lengths, perCell: 2, ...settings })].map((item) => ({
    ...item,
    response: item.length > lengths[0] ? 'no idea' : item.answer,
  }));
const imported = async (records, model) => {
  const bytes = new TextEncoder().encode(records.map((record) => JSON.stringify(record)).join('\n'));
  return (await importFile('answers.jsonl', bytes, { model })).runs.map(({ file }) => file);
};
const accuracies = (file) => reportOf(file).lengths.map(({ length, n, correct }) => [length, correct / n]);

test.each(TASK_NAMES)('%s: each response gets the verdict of score, in its cell', async (task) => {
  const lengths = task === 'needle' ? [200, 400] : [2, 3];
  const records = answered({ task, lengths });
  const [file] = await imported(records, 'mine');
  expect(file.results.map(({ id, correct }) => ({ id, correct }))).toEqual(
    records.map(scoredRecord).map(({ id, correct }) => ({ id, correct })),
  );
  expect(accuracies(file)).toEqual([
    [lengths[0], 1],
    [lengths[1], 0],
  ]);
  expect(describeRun(answeredIn(file)).title).toMatch(/Baseline · mine · imported$/);
});

test.each([
  { baseSize: 'paper', terms: 'symbols', seed: 7 },
  { baseSize: 2, terms: 'pseudowords', layout: 'chat' },
  { baseSize: 3, prompt: 'mind', studyCount: 2 },
  { task: 'parity', scratchpad: true, types: [2] },
  { task: 'parity', scratchpad: false },
])('the run has the settings that drew its items: %j', async (settings) => {
  expect((await imported(answered(settings)))[0].experiment).toMatchObject(settings);
});

test('a data frame’s nulls and numbers read, and an item with no response is left out and counted', async () => {
  const [failed, ...rest] = answered({ task: 'addition', types: [1], lengths: [2] });
  const framed = rest.map((record) => ({
    ...record,
    answer: Number(record.answer),
    response: Number(record.answer),
    study: null,
  }));
  const [file] = await imported([{ ...failed, response: null }, ...framed]);
  expect([accuracies(file), file.model.backend.reason]).toEqual([[[2, 1]], expect.stringContaining('1 item')]);
});

test('each model and task is a run', async () => {
  const records = ['parity', 'addition'].flatMap((task) => answered({ task }));
  const files = await imported(['a', 'b'].flatMap((model) => records.map((record) => ({ ...record, model }))));
  expect(files.map(({ model, experiment }) => `${model.name} ${experiment.task}`)).toEqual([
    'a parity',
    'a addition',
    'b parity',
    'b addition',
  ]);
});

test('an own task’s items import with its file, and without it', async () => {
  const questions = ['say', 'shout'].flatMap((type) =>
    [2, 3].flatMap((length) =>
      ['a', 'b', 'c'].map((word) => ({ type, length, question: `${type} ${word}${length}`, answers: [word + length] })),
    ),
  );
  const records = answered({
    ...taskSetting(addOwnTask(taskOfQuestions({ name: 'echo', questions }))),
    askAll: true,
    types: [2],
  });
  const [known] = await imported(records);
  const [unknown] = await imported(records.map((record) => ({ ...record, task: 'echo-00000000' })));
  expect([accuracies(known), accuracies(unknown)]).toEqual(
    new Array(2).fill([
      [2, 1],
      [3, 0],
    ]),
  );
  expect([known, unknown].map(({ experiment }) => experiment.ownTask.types.map(({ name }) => name))).toEqual([
    ['say', 'shout'],
    ['Type 2'],
  ]);
});

const [good] = answered({ task: 'addition' });
test.each([
  [[good, good], 'Line 1 and line 2 have the same "id"'],
  [[good, { ...good, id: 's1-x', question: undefined }], 'Line 2: Its "question"'],
  [[good, { ...good, id: 's1-x', question: 'what?' }], 'Line 2:'],
  [[{ ...good, task: 'chess' }], 'Line 1: "task" is not a task'],
  [[{ ...good, response: { text: '1' } }], 'Line 1: "response" must be text'],
  [[{ ...good, response: null }], 'None of its records has a "response"'],
  [[{ ...good, response: undefined }], 'Add a "response" to each'],
])('a bad file is refused with its cause: %#', async (records, cause) => {
  await expect(imported(records)).rejects.toThrow(cause);
});
