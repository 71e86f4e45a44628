import { expect, test } from 'vitest';
import { mergeShards } from '../formats/merge';
import { TASKS } from '../tasks/registry';
import { SCORER_VERSION } from '../tasks/scoring/stated';
import { taskExperiment } from '../experiments/presets';
import { firstItems } from '../experiments/schedule';
import { assertSameVerdicts } from './scorer-version';

const experiment = { ...taskExperiment('addition'), answerMode: 'free' };
const items = await firstItems(experiment, 2);
const plain = items.map((item) => ({ ...item, response: item.answer, correct: true }));
/** As version 1 judged it. */
const boxed = { ...items[0], response: `\\boxed{${items[0].answer}}`, correct: false };

const isRight = (result) => TASKS.addition.score(result, result.response).correct;

test('an older run goes on only if its verdicts are also today’s', () => {
  expect(() => assertSameVerdicts({}, plain, isRight)).not.toThrow();
  expect(() => assertSameVerdicts({}, [boxed, plain[1]], isRight)).toThrow(
    /version 1 .* would judge 1 answer otherwise/,
  );
});

test('shards keep their verdicts and their scorer, and two scorers that differ are not merged', () => {
  const merged = (first, scorers) =>
    mergeShards(
      [first, plain[1]].map((result, place) => ({
        name: `${place + 1}.json`,
        activations: [],
        file: {
          experiment,
          scorer: scorers[place],
          model: { backend: {} },
          shard: { index: place + 1, count: 2 },
          complete: true,
          results: [result],
        },
      })),
    ).file;
  expect(merged(boxed, [])).toMatchObject({ scorer: undefined, results: [{ correct: false }, { correct: true }] });
  expect(merged(plain[0], [undefined, SCORER_VERSION]).scorer).toBe(SCORER_VERSION);
  expect(() => merged(boxed, [undefined, SCORER_VERSION])).toThrow('1.json: Its answers were scored by version 1');
});
