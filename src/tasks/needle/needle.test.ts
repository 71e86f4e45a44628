import { expect, test } from 'vitest';
import { breakingLengths, pointsOf } from '../../analysis/breaking-lengths';
import { compareRuns } from '../../analysis/compare';
import { tally, withinTypes } from '../../analysis/tally';
import { parseExperiment } from '../../experiments/experiment';
import { taskExperiment } from '../../experiments/presets';
import { scoredAnswer } from '../../experiments/results';
import { firstItems } from '../../experiments/schedule';
import { shownCells } from '../../experiments/spec';
import { scoredRecord } from '../../formats/item-records';
import { sharedStart, sum } from '../../stats/series';
import { needle } from './task';

const experiment = taskExperiment('needle');
const piecesOf = (item) => needle.prompt(item, experiment).text.match(/[a-z]+|\S|\n/gi);

test.each([0, 4])(
  'with %i rivals, each item holds its key once, at its depth, and fills its length',
  async (rivals) => {
    for (const item of await firstItems({ ...experiment, rivals }, 25)) {
      expect(item.question.split(item.answer)).toHaveLength(2);
      expect(item.question).toContain(`${item.cue} ${item.answer}.`);
      expect(item.question.match(/\d{5}/g)).toHaveLength(1 + rivals);
      const pieces = piecesOf(item);
      expect(item.length - pieces.length).toBeGreaterThanOrEqual(0);
      expect(item.length - pieces.length).toBeLessThan(32);
      const depth = item.question.indexOf(item.answer) / item.question.length;
      expect(Math.abs(depth - (item.type - 1) / 4)).toBeLessThan(((1 + rivals) * 40) / item.length);
    }
  },
);

test('in the order of asking, a cache of one prompt reads under half of the map', async () => {
  const prompts = (await firstItems(experiment, 25)).map(piecesOf);
  const read = prompts.map((pieces, place) => pieces.length - sharedStart(pieces, prompts[place - 1] ?? []));
  const leastRead = prompts.map(
    (pieces, place) =>
      pieces.length - Math.max(0, ...prompts.slice(0, place).map((earlier) => sharedStart(pieces, earlier))),
  );
  expect(read).toEqual(leastRead);
  expect(sum(read)).toBeLessThan(sum(prompts.map(({ length }) => length)) / 2);
});

test('a haystack’s answers count as one piece of evidence', async () => {
  const items = await firstItems(experiment, 50);
  const results = items.map((item, order) => scoredAnswer({ ...item, order }, { response: item.answer }, experiment));
  expect(tally('needle', results)).toMatchObject({ n: 50, correct: 50, distinct: 2 });
  const atLength = (length) => results.filter((result) => result.length === length);
  expect(withinTypes('needle', atLength(256), atLength(4096)).map(({ n }) => n)).toEqual([2, 2]);
});

test('lengths that share a haystack do not pass for independent in a breaking length', async () => {
  const found = async (haystacks, isRight) => {
    const items = (await firstItems(experiment, 25 * haystacks)).filter(({ type }) => type === 3);
    const results = items.map((item) => ({ ...item, correct: isRight(item), errors: [], solvingRules: [] }));
    return { evidence: sum(pointsOf('needle', results).map(({ n }) => n)), ...breakingLengths('needle', [results])[0] };
  };
  expect(await found(4, () => true)).toMatchObject({ evidence: expect.closeTo(4), verdict: 'unclear' });
  expect(await found(6, ({ base }) => !base.endsWith('h0'))).toMatchObject({ evidence: expect.closeTo(6) });
  expect(await found(6, ({ length }) => length < 3000)).toMatchObject({ verdict: 'breaks' });
});

test('only the key itself is right', async () => {
  const [item] = await firstItems({ ...experiment, rivals: 2 }, 1);
  const rival = item.question.match(/\d{5}/g).find((key) => key !== item.answer);
  const isRight = (response) => scoredRecord({ task: 'needle', question: item.question, response }).correct;
  expect([` ${item.answer}`, ` **${item.answer}**`].map(isRight)).toEqual([true, true]);
  expect(['', rival, item.answer.slice(1), `${item.answer}0`].filter(isRight)).toEqual([]);
});

test('the model’s window is outlined', () => {
  const cells = shownCells({ experiment: { ...experiment, types: [1] }, window: 1024 });
  expect(cells.filter(({ seen }) => seen).map(({ length }) => length)).toEqual([256, 512, 1024]);
});

test.each([
  [{ prompt: 'mind' }, 'no solved examples'],
  [{ rivals: 11, lengths: [128] }, 'lengths start at 240 tokens'],
  [{ ...taskExperiment('parity'), skipPositions: true }, 'for the needle task alone'],
  [{ ropeScaling: 'yarn' }, 'such as yarn:2'],
  [{ ropeScaling: 'linear:0.5' }, 'from 1 up'],
  [{ skipPositions: true, endpoint: 'http://localhost:1/v1' }, 'cannot be changed'],
])('refuses %j', (settings, message) => {
  expect(() => parseExperiment({ ...experiment, ...settings })).toThrow(message);
});

test('one cell of 25 that is mended in every haystack is a gain of 4 points, and no more than its interval allows', async () => {
  const experiment = taskExperiment('needle');
  const items = await firstItems(experiment, 150);
  const side = (isRight) => ({
    spec: { experiment },
    answersBySeed: [items.map((item) => ({ ...item, correct: isRight(item), errors: [], solvingRules: [] }))],
  });
  const { overall } = compareRuns(
    side(({ type, length }) => type > 1 || length < 4096),
    side(() => true),
  );
  expect(overall).toMatchObject({ difference: expect.closeTo(0.04), p: expect.closeTo(1 / 32) });
  expect(overall.low).toBeLessThan(0.04);
});
