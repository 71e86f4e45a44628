import { expect, test } from 'vitest';
import { publishedData } from '../../../e2e/support/fixtures';
import { seededRandom } from '../../stats/random';
import { guessingChance, solvingRules } from './baselines';
import { scoreResponse } from './score';

const item = {
  knowledgeBase: ['all a are b', 'no b are c', 'all b are d', 'some d are not a'],
  hypothesis: 'no a are c',
  premises: ['all a are b', 'no b are c'],
};

test.each([
  'no b are c, all a are b',
  'All A are B. No B are C.',
  'Answer: all a are b; no b are c; all a are b',
  '- all a are b\r\n- no b are c\n',
  '1. all a are b\n2)no b are c',
  '• **all a are b** and "no b are c"',
  'all a are\nb, no b are c <STOP> all b are d',
  'hypothesis: no a are c, premises: all a are b, no b are c',
])('%j is right', (response) => {
  expect(scoreResponse(item, response)).toEqual({ correct: true, errors: [], precision: 1, recall: 1, f1: 1 });
});

test.each([
  ['', ['malformed', 'missing-a']],
  ['I do not know.', ['malformed', 'missing-a']],
  ['all a are b', []],
  ['no b are c', ['missing-a']],
  ['all a are b, no b are c, all b are d', ['non-minimal']],
  ['all a are b, no c are b', ['hallucinated-premise']],
  ['all a are b, no b are c, all d are z', ['non-minimal', 'hallucinated-premise', 'hallucinated-term']],
  ['all a are bb, no b are c', ['missing-a', 'hallucinated-premise', 'hallucinated-term']],
  ['not all a are b, no b are c', ['missing-a', 'hallucinated-premise']],
  ['all a are not b, no b are c', ['missing-a', 'hallucinated-premise']],
])('%j is wrong with %j', (response, errors) => {
  expect(scoreResponse(item, response)).toMatchObject({ correct: false, errors });
});

test('premise scores show partial credit', () => {
  const score = scoreResponse(item, 'all a are b, all b are d, some d are not a');
  expect(score).toMatchObject({ precision: 1 / 3, recall: 1 / 2, f1: 2 / 5 });
});

test('marks every published wrong answer wrong, and its gold right', ({ skip }) => {
  const answers =
    publishedData('wrong-answers.jsonl') ?? skip('the published answers are absent; see docs/architecture.md');
  expect(answers).toHaveLength(534);
  expect(answers.filter((answer) => scoreResponse(answer, answer.response).correct)).toEqual([]);
  expect(answers.filter((answer) => !scoreResponse(answer, answer.premises.join(', ')).correct)).toEqual([]);
});

test('the chance level is that of a simulated guesser', () => {
  const random = seededRandom('guesser');
  const trials = 40_000;
  let right = 0;
  for (let trial = 0; trial < trials; trial++) {
    const unused = random.shuffled(item.knowledgeBase);
    const named = [unused.pop()];
    while (random.int(0, unused.length) > 0) named.push(unused.pop());
    right += Number(named.toSorted().join() === item.premises.join());
  }
  expect(right / trials).toBeCloseTo(guessingChance(item), 2);
});

test('surface rules solve what they should', () => {
  const on = (knowledgeBase) => solvingRules({ ...item, knowledgeBase });
  expect(on(item.premises)).toEqual(['names-term', 'no-loose-ends', 'whole-base']);
  expect(on([...item.premises, 'all a are d'])).toEqual(['no-loose-ends']);
  expect(on(item.knowledgeBase)).toEqual([]);
  expect(solvingRules({ ...item, hypothesis: 'some a are b', premises: ['all a are b'] })).toEqual(['first-premise']);
});
