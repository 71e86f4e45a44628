import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ORACLES } from '../../../e2e/support/family-oracles';
import { taskExperiment } from '../../experiments/presets';
import { groupBy, integers } from '../../stats/series';
import { FAMILIES, FAMILY_NAMES, TASKS } from '../registry';
import { solveQuestion } from './score';

const settingsOf = (name, changes) => ({ ...taskExperiment(name), prompt: 'baseline', ...changes });
const cellItems = (name, cell, count, changes) => {
  const items = TASKS[name].testItems(settingsOf(name, changes));
  return integers(1, count).map((index) => items.item(cell, index));
};

function grammarPattern(lists) {
  const escape = (text) => text.replace(/[()[\]{}]/g, '\\$&');
  const parts = lists.map(({ opening, options, separator, take }) => {
    const option = `(${options.map(escape).join('|')})`;
    return opening + option + (take === 'one' ? '' : `(${separator}${option})*`);
  });
  return new RegExp(`^${parts.join('')}$`);
}

describe.each(FAMILY_NAMES)('%s', (name) => {
  const task = TASKS[name];
  const anyItem = fc
    .constantFrom(...task.types)
    .chain(({ type, shortest, longest = 40 }) =>
      fc.record({
        type: fc.constant(type),
        length: fc.integer({ min: shortest, max: longest }),
        seed: fc.nat(),
        scratchpad: fc.boolean(),
      }),
    )
    .map(({ type, length, ...changes }) => ({
      cell: { type, length },
      item: cellItems(name, { type, length }, 1, changes)[0],
    }));
  const forAll = (check) => fc.assert(fc.property(anyItem, check), { seed: 1, numRuns: 200 });

  test('an item has the answer and the length that an oracle finds', () =>
    forAll(({ cell, item }) => {
      expect([item.answer, cell.length]).toEqual(ORACLES[name](item.question));
      expect(solveQuestion(FAMILIES[name], ` ${item.question.toUpperCase()}\n`).length).toBe(cell.length);
    }));

  test('of the candidates, the grammar allows all and the scorer only the gold one', () =>
    forAll(({ item }) => {
      const candidates = TASKS[name].candidates(item, 4);
      expect(new Set(candidates).size).toBe(candidates.length);
      expect(candidates.length).toBeGreaterThan(1);
      expect(candidates.filter((text) => task.score(item, text).correct)).toEqual([task.gold(item)]);
      for (const text of candidates) {
        expect(` ${text}`).toMatch(grammarPattern(task.grammar(item)));
        expect(text.split(' ')).toHaveLength(task.gold(item).split(' ').length);
      }
    }));

  test('no answer is commoner than it must be', () => {
    for (const { type } of task.types) {
      const answers = groupBy(cellItems(name, { type, length: 8 }, 120), ({ answer }) => answer);
      expect(answers.size).toBeGreaterThan(1);
      const commonest = Math.max(...[...answers.values()].map(({ length }) => length));
      expect(commonest / 120).toBeLessThanOrEqual(answers.size <= 3 ? 1 / answers.size : 0.3);
    }
  });

  test('few-shot examples have seen lengths, and never are the query', () => {
    for (const { type } of task.types) {
      const changes = { prompt: 'mind', regime: 'custom', seen: [3, 4] };
      for (const { study, question } of [3, 9].flatMap((length) => cellItems(name, { type, length }, 10, changes))) {
        expect(study.map((example) => ORACLES[name](example.question))).toEqual(
          study.map(({ answer, length }) => [answer, length]),
        );
        expect(
          study.filter((example) => [3, 4].includes(example.length) && example.question !== question),
        ).toHaveLength(3);
      }
    }
  });

  test('past the cells marked as shared, no test question of any type is a training question', () => {
    const questionsOf = (items, shortestOf) =>
      task.types.flatMap((type) =>
        integers(shortestOf(type), 8).flatMap((length) =>
          integers(1, 60).map((index) => items.item({ type: type.type, length }, index).question),
        ),
      );
    const trained = new Set(questionsOf(task.trainingItems(settingsOf(name, { seed: 2 })), ({ shortest }) => shortest));
    const tested = questionsOf(task.testItems(settingsOf(name)), ({ shortest, sharedUpTo = 0 }) =>
      Math.max(shortest, sharedUpTo + 1),
    );
    expect(tested.filter((question) => trained.has(question))).toEqual([]);
  });
});

test.each([
  ['variable-chain', 'let ba = true, ko = not ba, mi = ko; find mi', 'ba true ko false mi false'],
  ['parity', 'parity: 1 0 1', 'odd odd even'],
  ['addition', 'add: 58 + 67', '15 12'],
  ['key-lookup', 'keys: ba is ko, ko is mi; find twice ba', 'ba ko mi'],
])('the steps of %s', (name, question, steps) => {
  expect(solveQuestion(FAMILIES[name], question).steps.join(' ')).toBe(steps);
});

test.each([
  ['sequence', { question: 'reverse: a b c' }, ' C, B, A.\nreverse: d', []],
  ['sequence', { question: 'reverse: a b c' }, 'c b', ['too-short']],
  ['sequence', { question: 'reverse: a b c' }, 'c a a a', ['too-long', 'wrong-symbol']],
  ['parity', { question: 'parity: 1' }, 'The count is **odd**.', []],
  ['parity', { question: 'parity: 1' }, 'odd or even', ['too-long']],
  ['addition', { question: 'add: 999 + 101' }, '1,100', []],
  ['addition', { question: 'add: 5 + 6', steps: '11' }, '11', ['malformed']],
  ['addition', { question: 'add: 5 + 6', steps: '11' }, '3; answer: 11', []],
])('scoring %s: %j answered %j', (name, item, response, errors) => {
  expect(TASKS[name].score(item, response)).toMatchObject({ correct: errors.length === 0, errors });
});

test.each([
  ['variable-chain', 'let a = b, b = a; find a', 'exactly one value'],
  ['sequence', 'mode: a b', 'equally frequent'],
  ['brackets', 'next closer: ( )', 'No closing bracket'],
  ['parity', 'add: 1 + 1', 'not a question of the Parity task'],
])('%s refuses "%s"', (name, question, reason) => {
  expect(() => solveQuestion(FAMILIES[name], question)).toThrow(reason);
});
