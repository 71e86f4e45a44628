import fc from 'fast-check';
import { expect, test } from 'vitest';
import { publishedData } from '../../../e2e/support/fixtures';
import { entails, isConsistent, typeByForms, without } from '../../../e2e/support/set-semantics';
import { solve } from './solve';

test('gives the gold premises, type and length of all published items', ({ skip }) => {
  const items = publishedData('items.jsonl') ?? skip('the published items are absent; see docs/architecture.md');
  expect(items).toHaveLength(1164);
  for (const { knowledgeBase, hypothesis, premises, type, length } of items) {
    const solution = solve(knowledgeBase, hypothesis);
    expect({ ...solution, premises: solution.premises.toSorted() }).toEqual({
      premises: premises.toSorted(),
      type,
      length,
    });
  }
});

test('agrees with the set semantics on arbitrary bases, cycles and redundancy included', () => {
  const sentence = (...forms) =>
    fc
      .tuple(fc.constantFrom(...forms), fc.shuffledSubarray([...'abcdef'], { minLength: 2, maxLength: 2 }))
      .map(([form, [x, y]]) => form.replace('X', x).replace('Y', y));
  const anyForm = sentence('all X are Y', 'no X are Y', 'some X are Y', 'some X are not Y');
  const bases = fc.uniqueArray(fc.oneof(sentence('all X are Y'), anyForm), { minLength: 3, maxLength: 8 });
  const outcomes = new Set();
  const property = fc.property(bases, anyForm, (base, hypothesis) => {
    const needed = base.filter((premise) => !entails(without(base, premise), hypothesis));
    const refusal = !isConsistent(base)
      ? 'inconsistent'
      : !entails(base, hypothesis)
        ? 'does not follow'
        : !entails(needed, hypothesis) && 'more than one minimal proof';
    outcomes.add(refusal || typeByForms(hypothesis, needed));
    if (refusal) return void expect(() => solve(base, hypothesis)).toThrow(refusal);
    const { premises, type } = solve(base, hypothesis);
    expect([premises.toSorted(), type]).toEqual([needed.toSorted(), typeByForms(hypothesis, needed)]);
  });
  fc.assert(property, { seed: 3, numRuns: 6000 });
  expect(outcomes.size).toBe(10);
});

test('lists premises in chain order, however they were written', () => {
  expect(solve(['All B are C.', ' all a  are b', 'all b are c'], 'ALL a are c').premises).toEqual([
    'all a are b',
    'all b are c',
  ]);
});

test.each([
  [['most a are b'], 'all a are b', '"most a are b" is not a formula'],
  [['all a are b c'], 'all a are b', 'is not a formula'],
  [['all a are b'], 'all a are not b', 'is not a formula'],
  [['all a are b'], 'all a are a', 'true without any premise'],
  [new Array(1001).fill('all a are b'), 'all a are b', 'the limit is 1000'],
])('refuses bad input %#', (base, hypothesis, message) => {
  expect(() => solve(base, hypothesis)).toThrow(message);
});
