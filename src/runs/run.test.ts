import { expect, test, vi } from 'vitest';
import { groupBy } from '../stats/series';
import { cellKey } from '../tasks/grid';
import { LiveCurves } from './live-curves';
import { presetExperiment } from './grid/presets';
import { Run } from './run';
import { scheduledItems } from './grid/schedule';

const experiment = { ...presetExperiment(), types: [2, 6], lengths: [1, 2], perCell: 3 };
const settle = () => new Promise((resolve) => setTimeout(resolve, 20));

/** Answers two items a step, and each step waits until the test lets it end. */
function steppedRun() {
  const [queue, steps] = [[], []];
  const answer = ({ id, grammar }) => ({
    id,
    prompt: '',
    promptTokens: 1,
    text: grammar.lists[0].options[0],
    logProbabilities: [-1],
    activations: {},
  });
  const step = (requests) => {
    queue.push(...requests);
    return new Promise((resolve, reject) => steps.push({ end: () => resolve(queue.splice(0, 2).map(answer)), reject }));
  };
  const run = new Run({ experiment }, { reset: async () => {}, step }, () => {});
  const nextStep = async () => (await vi.waitUntil(() => steps.length > 0), steps.shift());
  return { run, ended: run.start(), steps, nextStep };
}

test('pause holds at once, and resume loses and repeats nothing', async () => {
  const { run, ended, steps, nextStep } = steppedRun();
  const first = await nextStep();
  run.pause();
  expect(run.status).toBe('paused');
  first.end();
  await settle();
  expect([run.results.length, steps.length]).toEqual([0, 0]);
  run.resume();
  for (let step = 1; step < 6; step++) (await nextStep()).end();
  await ended;
  expect([run.status, new Set(run.results.map(({ id }) => id)).size, run.progress.secondsLeft]).toEqual([
    'done',
    12,
    0,
  ]);
});

test('stop holds at once, and keeps what had arrived', async () => {
  const { run, ended, nextStep } = steppedRun();
  (await nextStep()).end();
  const second = await nextStep();
  run.stop();
  expect(run.status).toBe('stopped');
  second.end();
  await ended;
  expect([run.status, run.results.length]).toEqual(['stopped', 2]);
});

test('an engine error ends the run with its message, and scores nothing more', async () => {
  const { run, ended, nextStep } = steppedRun();
  (await nextStep()).end();
  (await nextStep()).reject(new Error('not finite'));
  await ended;
  expect([run.status, run.error, run.results.length]).toEqual(['failed', 'not finite', 2]);
});

test('cells fill evenly, and the items of a base run together', async () => {
  const items = [];
  for await (const item of scheduledItems({ experiment: { ...presetExperiment('paper'), perCell: 2 } }))
    items.push(item);
  expect([items.slice(0, 97), items.slice(97)].map((round) => new Set(round.map(cellKey)).size)).toEqual([97, 97]);
  const changes = items.filter(({ base }, index) => base !== items[index - 1]?.base);
  expect(changes).toHaveLength(groupBy(items, ({ base }) => base).size);
});

test('the curve on show catches up with the items, and the probes take only so many', async () => {
  let n = 0;
  const fitted = [];
  const fit = async (position, targets) => targets.map((target) => (fitted.push(target), { target, position, n }));
  const curves = new LiveCurves({ add: async (added) => (n += added.length), fit, close() {} }, () => {});
  curves.show('answer', 'type');
  for (const start of [0, 1500]) curves.add(Array.from({ length: 1500 }, (_, index) => ({ order: start + index })));
  await vi.waitUntil(() => curves.curve('answer', 'type')?.n === 2000, { timeout: 10_000 });
  expect(new Set(fitted)).toEqual(new Set(['type']));
  expect((await curves.complete('answer')).map((curve) => curve.n)).toEqual([2000, 2000, 2000]);
  curves.close();
});
