import { expect, test } from 'vitest';
import { overPreset, taskExperiment } from '../experiments/presets';
import { integers } from '../stats/series';
import { TASKS } from '../tasks/registry';
import { trainingSet, trainingSetSize } from './training-set';

const small = { types: [6], span: [0, 4], heldOut: 2, seen: [2, 3], perCell: 4, instructions: '' };
const experimentWith = (changes) => overPreset(taskExperiment('premise-selection'), { ...small, ...changes });

test.each([
  ['core', integers(0, 4)],
  ['short-to-long', [0, 1, 2]],
  ['long-to-short', [2, 3, 4]],
  ['custom', [2, 3]],
])('the %s set has the seen lengths, and no test item', (regime, lengths) => {
  const experiment = experimentWith({ regime });
  const examples = [...trainingSet(experiment)];
  expect(examples.map(({ length }) => length).sort()).toEqual(lengths.flatMap((length) => new Array(4).fill(length)));
  expect(trainingSetSize(experiment)).toBe(examples.length);
  const task = TASKS[experiment.task];
  const tested = lengths.flatMap((length) =>
    integers(0, 3).map((index) => task.testItems(experiment).item({ type: 6, length }, index)),
  );
  const prompts = new Set([
    ...examples.map(({ prompt }) => prompt),
    ...tested.map((item) => task.prompt(item, experiment).text),
  ]);
  expect(prompts.size).toBe(2 * examples.length);
});

test('an example is a prompt and its completion, as text or as turns', () => {
  const [plain] = trainingSet(experimentWith({}));
  expect(plain).toMatchObject({
    prompt: expect.stringMatching(/^knowledge base: .*premises:$/),
    completion: expect.stringMatching(/^ .*no .* <STOP>$/),
  });
  const [chat] = trainingSet(experimentWith({ layout: 'chat' }));
  expect([chat.prompt[0].role, chat.completion[0].role]).toEqual(['user', 'assistant']);
  expect(chat.completion[0].content).toContain(plain.completion.replace(' <STOP>', ''));
});
