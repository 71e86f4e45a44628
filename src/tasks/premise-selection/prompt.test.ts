import { expect, test } from 'vitest';
import { WORKED_EXAMPLES } from './instructions';
import { renderPrompt } from './prompt';
import { solve } from './solve';

const item = { knowledgeBase: ['all a are b', 'all b are c'], hypothesis: 'all a are c' };
const study = [
  { hypothesis: 'all a are b', premises: ['all a are b'] },
  { hypothesis: 'some a are c', premises: ['all a are b', 'all b are c'] },
];

test('the published layout is the paper’s', () => {
  const settings = { layout: 'published', instructions: '' };
  expect(renderPrompt(item, settings).text).toBe(
    'knowledge base: all a are b, all b are c; <QUERY> hypothesis: all a are c, premises:',
  );
  expect(renderPrompt({ ...item, study }, settings).text).toBe(
    'knowledge base: all a are b, all b are c; <STUDY> hypothesis: all a are b, premises: all a are b; ' +
      'hypothesis: some a are c, premises: all a are b, all b are c; <QUERY> hypothesis: all a are c, premises:',
  );
});

test('the chat layout opens with the instructions and ends with the query', () => {
  expect(
    renderPrompt({ ...item, study: study.slice(0, 1) }, { layout: 'chat', instructions: 'Be brief.\n' }),
  ).toMatchObject({
    text: 'Be brief.\n\nKnowledge base: all a are b, all b are c.\nHypothesis: all a are b.\nPremises: all a are b.\nHypothesis: all a are c.',
    replyOpening: 'Premises:',
  });
});

test.each(WORKED_EXAMPLES)('worked example %# is right', (base, hypothesis, gold) => {
  expect(gold.map((index) => base[index]).toSorted()).toEqual(solve(base, hypothesis).premises.toSorted());
});
