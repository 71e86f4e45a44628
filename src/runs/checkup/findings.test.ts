import { expect, test } from 'vitest';
import { TASKS } from '../../tasks/registry';
import { scoredAnswer } from '../grid/results';
import { changesOf, findingsOf } from './findings';
import { planCheckup } from './plan';
import { Search } from './search';

/** A checkup of a model that is right where `knows` says so, and otherwise says the same each time. */
function examined(task, knows, items = 120) {
  const head = planCheckup({}, undefined, [task], String);
  const [[experiment], results] = [head.experiments, []];
  for (const search = new Search(experiment, []); results.length < items; search.learn(results)) {
    for (const item of search.round()) {
      const response = knows(item) ? TASKS[task].gold(item) : 'even';
      results.push({ ...scoredAnswer(item, { prompt: '', response, cutOff: false }, experiment), task });
    }
  }
  return { head, results };
}
const upTo = (last) => examined('addition', ({ length }) => length <= last);

test('each kind of model gets its own words', () => {
  const [breaks] = findingsOf(upTo(9));
  expect([breaks.sentence, breaks.failure.length]).toEqual([expect.stringMatching(/^Breaks at length 9\.\d/), 10]);
  expect(findingsOf(upTo(99))[0]).toMatchObject({
    sentence: 'Holds as far as tested, to length 40.',
    length: null,
    failure: undefined,
  });
  expect(findingsOf(examined('parity', () => false))[0].sentence).toBe('At chance from the start.');
  expect(findingsOf(examined('addition', ({ id }) => /[147]$/.test(id)))[0].verdict).toBe('weak');
  expect(findingsOf(examined('parity', () => false, 1))[0].sentence).toBe('Too few answers to tell.');
});

test('no question is asked twice, and a round shares its examples', () => {
  const { results } = examined('parity', ({ length }) => length < 3);
  expect(new Set(results.map(({ question }) => question)).size).toBe(results.length);
  expect(
    new Set(results.filter(({ length }) => length === 4).map(({ study }) => JSON.stringify(study))).size,
  ).toBeLessThan(4);
});

test('a shorter breaking length is a regression, and the same one is none', () => {
  const [nine, five] = [upTo(9), upTo(5)];
  expect(
    [
      [nine, five],
      [five, nine],
      [nine, nine],
    ].map(([a, b]) => changesOf(a, b)[0].change),
  ).toEqual(['worse', 'better', 'none']);
  expect(() =>
    changesOf(
      nine,
      examined('parity', () => true, 1),
    ),
  ).toThrow('no task alike');
  const free = { ...five, head: { experiments: [{ ...five.head.experiments[0], answerMode: 'free' }] } };
  expect(() => changesOf(nine, free)).toThrow('with free answers too');
});
