import { expect, test } from 'vitest';
import { integers } from '../../stats/series';
import { addOwnTask, ownTaskOf, TASKS } from '../registry';
import { taskOfQuestions } from './from-questions';
import { unseenTask } from './trained-questions';

const FRAMES = {
  bare: () => ({}),
  passage: (n) => ({ context: `Vault ${n} is in the bank.` }),
  options: (n) => ({ choices: [`z${n}`, 'none'] }),
  both: (n) => ({ context: `Vault ${n} is in the bank.`, choices: ['none', `z${n}`] }),
};
const taskOf = (first, row) =>
  addOwnTask(
    taskOfQuestions({
      name: 'Vaults',
      questions: integers(first, 60).map((n) => ({ answers: [`z${n}`], length: 1, ...row(n) })),
    }),
  );
const answersIn = (task, side) =>
  ownTaskOf(task).cells.flatMap((cell) => cell[side].map(({ question }) => /\d+/.exec(question)[0]));

test.each(Object.keys(FRAMES).flatMap((before) => Object.keys(FRAMES).map((after) => [before, after])))(
  'a question that was trained on as %s is no test as %s',
  (before, after) => {
    const trained = taskOf(10, (n) => ({ question: `What opens vault ${n}?`, ...FRAMES[before](n) }));
    const edited = taskOf(11, (n) => ({ question: `WHAT opens vault ${n}`, ...FRAMES[after](n) }));
    const tests = answersIn(unseenTask(edited, trained), 'test');
    expect(tests.length).toBeGreaterThan(10);
    expect(tests.filter((n) => answersIn(trained, 'training').includes(n))).toEqual([]);
  },
);

test('one question about another passage is new', () => {
  const trained = taskOf(10, (n) => ({ question: 'What opens it?', context: `Vault ${n}.` }));
  const other = taskOf(10, (n) => ({ question: 'What opens it?', context: `Safe ${n}.` }));
  expect(unseenTask(other, trained)).toBe(other);
});

test('a vocabulary does not spell out questions that have no spaces', () => {
  const task = taskOf(10, (n) => ({
    question: n
      .toString(2)
      .padStart(8, '0')
      .replace(/./g, (bit) => 'AC'[bit]),
  }));
  expect(TASKS[task].lexicon({}, 1).words.filter((word) => /[AC]{2}/.test(word))).toEqual([]);
});
