import { expect, test } from 'vitest';
import { coupledPositions } from '../model/positions';
import { TinySetup } from '../training/tiny-setup';
import { parseRecipe } from '../training/recipe';
import { starterRecipe } from '../training/starters';
import { proofLike } from './premise-selection/labels';
import { TASKS } from './registry';

/** Each mark of the label, as the text from its character on, and its value. */
function marked(task, item, label) {
  const gold = TASKS[task].gold(item);
  const own = TASKS[task].marks(item).filter((mark) => mark.label === label);
  return own.map(({ before, inQuestion, value }) => [
    before === undefined ? item.question.slice(inQuestion) : gold.slice(before),
    value,
  ]);
}

test.each([
  [
    'addition',
    { question: 'add reversed: 751 + 528', answer: '289' },
    'carry',
    [
      ['289', 0],
      ['89', 1],
      ['9', 0],
    ],
  ],
  [
    'addition',
    { question: 'add: 57 + 65', answer: '122' },
    'carry',
    [
      ['2', 0],
      ['22', 1],
      ['122', 1],
    ],
  ],
  [
    'addition',
    { question: 'add: 57 + 15', steps: '12 7', answer: '72' },
    'carry',
    [
      ['12 7; answer: 72', 0],
      ['7; answer: 72', 1],
    ],
  ],
  [
    'parity',
    { question: 'heads up, then: flip keep', answer: 'tails' },
    'parity',
    [
      ['flip keep', 1],
      ['keep', 1],
      ['tails', 1],
    ],
  ],
  [
    'brackets',
    { question: 'balanced: ( ( )', answer: 'no' },
    'depth',
    [
      ['( ( )', 1],
      ['( )', 2],
      [')', 1],
    ],
  ],
  [
    'sequence',
    { question: 'count: 9 10', answer: '9 10' },
    'left',
    [
      ['9 10', 2],
      ['10', 1],
    ],
  ],
  [
    'key-lookup',
    { question: 'keys: ba is de; find ba', steps: 'ba de', answer: 'de' },
    'next',
    [
      ['ba de; answer: de', 'ba'],
      ['de; answer: de', 'de'],
      ['de', 'de'],
    ],
  ],
  [
    'premise-selection',
    { premises: ['all a are b', 'no b are c'] },
    'next',
    [
      ['b, no b are c', 'b'],
      ['c', 'c'],
    ],
  ],
])('%s labels its tokens (%#)', (task, item, label, expected) => {
  expect(marked(task, item, label)).toEqual(expected);
});

test.each([
  ['addition', { question: 'add: 570 + 651' }, '12', [2, 4, 2]],
  ['addition', { question: 'add: 570 + 651' }, 'The sum is 1321.', [4, 4, 1]],
  ['parity', { question: 'parity: 1 1', steps: 'odd even' }, 'odd odd; answer: odd', [3, 3, 1]],
  ['premise-selection', { premises: ['all a are b', 'no b are c'] }, 'no b are c, all c are b, all a are b', [3, 2, 1]],
])('%s finds an answer’s length and first mistake (%#)', (task, item, response, [given, gold, firstWrong]) => {
  expect(TASKS[task].align(item, response)).toEqual({ given, gold, firstWrong });
});

test('a proof is set in the order of the response', () => {
  expect(proofLike(['all a are b', 'no b are c', 'all c are d'], 'all c are d, no b are a')).toBe(
    'all c are d, no b are c, all a are b',
  );
});

test.each([
  ['addition', 'add reversed: 75 + 58; answer:', '241', [-2, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 4]],
  ['sequence', 'copy: a b; answer:', 'a b', [0, 1, 2, 0, 1, 2, 3]],
  ['sequence', 'reverse: a b; answer:', 'b a', [0, 1, 2, 3, 2, 1, 0]],
  ['parity', 'parity: 1 1; steps:', 'odd even; answer: even', [0, 1, 2, 0, 1, 2, 3, 4, 5]],
])('coupled positions of %s: %s', (task, prompt, answer, expected) => {
  const { curriculum, architecture } = new TinySetup(starterRecipe(task, 'coupled'));
  expect(
    coupledPositions(architecture.positionRules, curriculum.vocabulary.encodeSolved(prompt, answer).tokens),
  ).toEqual(expected);
});

test.each([
  [{ task: 'brackets', types: [1] }, 'Brackets has no positions to couple'],
  [{ types: [2] }, 'fit types 1, 4, 5, 6 of addition alone'],
  [{ scratchpad: true }, 'Leave out solved examples and the scratchpad'],
  [{ rounds: 16 }, 'would take type 4 to length 21'],
])('a recipe is refused with its reason: %j', (changes, reason) => {
  expect(() => parseRecipe({ ...starterRecipe('addition', 'coupled'), ...changes })).toThrow(reason);
});
