import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GENERATED_NAMES, generatedSet } from './generated';
import { judge } from './judge';
import { candidatesOf } from './wording';
import { keySpans } from '../scoring/phrases';

const spanText = (text, span) => span && text.slice(span.start, span.end);
const verdict = (question, response, set = {}) => {
  const { correct, span } = judge({ question: 'Which one?', metric: 'contains', ...question }, set, response);
  return [correct, spanText(response, span)];
};

test.each([
  ['Paris', 'It is PARIS.', true],
  ['Paris', 'A Parisian', false],
  ['Marie-Josée Croze', 'marie josee croze', true],
  ['The Beatles', 'Beatles', true],
  ['Winnie the Pooh', 'Winnie Pooh', true],
  ['U.S.A.', 'the USA', true],
  ['Mary', "Mary's", true],
  ['Vitamin A', 'vitamin A is', true],
  ['Vitamin A', 'vitamin C', false],
  ['21.0', 'It drops by 21.', true],
  ['21', '21.0 degrees', true],
  ['21', '21°C', true],
  ['21', '210', false],
  ['21', '21.5', false],
  ['21', '2 1', false],
  ['21', '-21', false],
  ['19', 'COVID-19', true],
  ['1e3', '$1,000', true],
  ['0.5', '1/2', true],
  ['2,5', '2.5kg', true],
  ['12345678901234567890', '12345678901234567891', false],
  ['007', 'Agent 007', true],
  ['None', 'none of them', true],
  ['東京', '首都は東京です', true],
  ['?', 'It is ?', true],
  ['Paris', 'Lyon or Paris', true],
  ['mother', 'mother-in-law', true],
  ['开普敦', '南非开普敦', true],
  ['x+1', 'x + 1 + y', false],
  ['Paris', '', false],
])('by the public sets’ rule, the answer %j in %j: %s', (answer, response, correct) => {
  expect(verdict({ answers: [answer] }, response)[0]).toBe(correct);
});

test('of fixed labels or a wrong answer, the first one named wins', () => {
  const twins = { answers: ['Mary'], wrongAnswers: ['Sarah'] };
  expect(verdict(twins, 'I think Sarah, not Mary')).toEqual([false, 'Sarah']);
  expect(verdict(twins, 'I think Mary, not Sarah')).toEqual([true, 'Mary']);
  const set = { labels: ['entailment', 'neutral', 'not entailment'], spellings: { neutral: ['neutrality'] } };
  expect(verdict({ answers: ['Neutral'] }, 'Entailment or neutral', set)).toEqual([false, 'Entailment']);
  expect(verdict({ answers: ['neutral'] }, 'It shows neutrality', set)).toEqual([true, 'neutrality']);
  expect(verdict({ answers: ['entailment'] }, 'not entailment', set)).toEqual([false, 'not entailment']);
});

test('the exact answer is the first content that is not the question’s own', () => {
  const film = { question: 'Who acted as Jerry in Fargo?', answers: ['x'] };
  expect(verdict(film, 'Jerry in Fargo was William H. Macy, I think')[1]).toBe('William H. Macy');
  expect(verdict(film, 'Jerry')[1]).toBe('Jerry');
  expect(verdict({ question: 'What is 3 + 4?', answers: ['7'] }, 'Adding 3 and 4 gives 8 apples')[1]).toBe('8');
  expect(verdict(film, '...')[1]).toBeUndefined();
});

test('the exact answer does not depend on which answer is right', () => {
  const word = fc.constantFrom('Rome', 'Paris', 'the', 'is', 'city', 'of', ',', '.', 'New', 'York');
  const responses = fc.array(word, { maxLength: 8 }).map((words) => words.join(' '));
  const isBlind = (response) => {
    const spanFor = (question) => judge({ question: 'Which city?', ...question }, {}, response).span;
    expect(spanFor({ answers: ['Paris'] })).toEqual(spanFor({ answers: ['New York'] }));
    expect(spanFor({ answers: ['Paris'], wrongAnswers: ['Rome'] })).toEqual(
      spanFor({ answers: ['Rome'], wrongAnswers: ['Paris'] }),
    );
  };
  fc.assert(fc.property(responses, isBlind), { seed: 1 });
});

test('the keys are the spans given, or else the content words', () => {
  const question = 'What is the capital of New Zealand?';
  const keys = (spans) => [...new Set(keySpans({ question, spans }).map((span) => spanText(question, span)))];
  expect(keys(undefined)).toEqual(['capital', 'New', 'Zealand']);
  expect(keys(['new zealand', 'population'])).toEqual(['New Zealand']);
});

/** Each reads the answer from the question's text alone. */
const SOLVERS = {
  arithmetic: ({ question }) =>
    String(
      question
        .replaceAll('- ', '-')
        .match(/-?\d+/g)
        .reduce((total, term) => total + Number(term), 0),
    ),
  relations({ question }) {
    const pairs = [...question.matchAll(/(\w+) is \w+ than (\w+)/g)].map((match) => match.slice(1));
    const side = /tallest|oldest|fastest/.test(question) ? 0 : 1;
    return pairs.map((pair) => pair[side]).find((name) => pairs.every((pair) => pair[1 - side] !== name));
  },
  entailment({ question }) {
    const known = new Set([/(?:^|\. )[A-Z]\w+ is a (\w+)/.exec(question)[1]]);
    for (const role of known) known.add(new RegExp(`Every ${role} is a (\\w+)`).exec(question)?.[1] ?? role);
    return known.has(/(\w+), yes or no/.exec(question)[1]) ? 'yes' : 'no';
  },
  sentiment: ({ question }) =>
    /wonderful|enjoyable|excellent|delightful|good|pleasant/.test(question) !== question.includes('not at all')
      ? 'positive'
      : 'negative',
  reference({ question }) {
    const women = /Mia|Anna|Lucy|Emma|Rosa|Julia|Nina|Sara|Clara|Alice/;
    const names = question.split(' met ')[0].split(/, | and /);
    return names.filter((name) => women.test(name) === question.includes('"she"')).join();
  },
  lookup: ({ question, context }) => new RegExp(`${/(\w+)\?/.exec(question)[1]} is (\\w+)`).exec(context)[1],
};

test.each(GENERATED_NAMES)('the synthetic set %s has right answers, an even grid, and follows its seed', (id) => {
  const set = generatedSet(id, 120, 1);
  expect(set.name).toContain('synthetic');
  for (const question of set.questions) {
    expect(question.answers).toEqual([SOLVERS[id](question)]);
    expect(judge(question, set, question.answers[0]).correct).toBe(true);
  }
  expect(new Set(set.questions.map(({ type, length }) => `${type} ${length}`)).size).toBe(12);
  expect(generatedSet(id, 60, 1).questions).toEqual(set.questions.slice(0, 60));
  expect(generatedSet(id, 120, 2).questions).not.toEqual(set.questions);
});

test('a yes or a no is offered in the question’s words', () => {
  const offered = (question) => candidatesOf({ question, answers: ['False'] }, {});
  expect([offered('True or false: ice is hot.'), offered('Is ice hot?')]).toEqual([
    ['false', 'true'],
    ['no', 'yes'],
  ]);
});
