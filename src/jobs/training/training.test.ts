import { expect, test, vi } from 'vitest';
import { checkpointFiles } from '../../../e2e/support/fixtures';
import { memoryStore, nodeHost } from '../../../e2e/support/node-host';
import { localEngine, localProbes } from '../../cli/machine';
import { upgraded } from '../../formats/upgrade';
import { starterRecipe } from '../../training/starters';
import { parsePlan, recipeOf } from '../../experiments/training-plan';
import { starterTuning } from '../../experiments/tuning';
import { TrainingStudy } from './training-study';

const opened = (saved, services = {}) => new TrainingStudy(saved, { openProbes: localProbes, ...services });
async function goneOn(study, host = nodeHost()) {
  await host.borrow('test', (loan) => study.run(loan)).ended.finally(() => host.unload());
  return study;
}
const answers = ({ results }) => Object.fromEntries(results.map(({ id, response }) => [id, response]));
const SMALL = { ...starterRecipe('parity'), types: [1], span: [1, 2], seen: [1, 1], width: 16, heads: 2, steps: 2 };
const planOf = (recipe, seeds = 1) => TrainingStudy.begin({ recipe, seeds, backend: 'wasm' });

test('a training that the first release left in its last test is finished from those weights', async () => {
  const whole = await goneOn(opened(planOf(SMALL)));
  // Another step's weights, which training again would not end with.
  const [first] = whole.results;
  const latest = { seed: 1, step: 2, files: first.files };
  const saved = upgraded({ ...planOf(SMALL), head: { ...whole.head, version: 1, latest }, results: [first] });
  const { status, results } = await goneOn(opened(saved));
  expect([status, results[1].files, answers(results[1])]).toEqual(['done', first.files, answers(first)]);
});

test('a long test that is stopped goes on from its answers', async () => {
  const recipe = { ...starterTuning('base'), examples: 1, perCell: 10, maxTokens: 8 };
  const host = nodeHost({ base: checkpointFiles() });
  const study = opened(planOf(recipe));
  const clock = vi.spyOn(performance, 'now');
  let time = 0;
  clock.mockImplementation(() => (time += 10_000));
  study.subscribe(() => study.partial && study.status === 'running' && study.stop());
  await goneOn(study, host);
  clock.mockRestore();
  const head = structuredClone(study.head);
  head.seeds[0].answered.results[0].response = 'kept';
  const { status, results } = await goneOn(opened({ ...planOf(recipe), head }), host);
  expect([status, results[0].results.length, results[0].results[0].response]).toEqual(['done', 140, 'kept']);
});

test('a tuning that is stopped between its tests has the adapter as it stands', async () => {
  const recipe = { ...starterTuning('base'), types: [1], examples: 400, perCell: 1, maxTokens: 2 };
  const study = opened(planOf(recipe));
  const clock = vi.spyOn(performance, 'now');
  let time = 0;
  // Each slice of training is then one step.
  clock.mockImplementation(() => (time += 1000));
  study.subscribe(() => study.steps.done === 3 && study.status === 'running' && study.stop());
  await goneOn(study, nodeHost({ base: checkpointFiles() }));
  clock.mockRestore();
  const { step, files } = study.head.seeds[0].halted;
  expect([step, JSON.parse(new TextDecoder().decode(files['tuning.json'])).examples]).toEqual([3, 24]);
});

test('a pool gives the same models and answers as one job at a time, also across a stop', async () => {
  const saved = () => planOf({ ...SMALL, steps: 30 }, 3);
  const inTurn = await goneOn(opened(saved()));
  const pool = { size: 2, threads: 2, openEngine: () => localEngine('') };
  const store = memoryStore();
  const stopped = opened(saved(), { pool });
  let mostAtOnce = 0;
  stopped.subscribe(() => {
    mostAtOnce = Math.max(mostAtOnce, stopped.trainings.filter(({ status }) => status === 'running').length);
    if (stopped.results.length >= 5 && stopped.status === 'running') stopped.stop();
  });
  await stopped.keep(store);
  await goneOn(stopped);
  const pooled = await goneOn(opened(await store.read(stopped.id), { pool }));
  const found = (study) => study.trainings.map(({ results, head }) => [results.at(-1), head.losses]);
  expect([stopped.status, mostAtOnce]).toEqual(['stopped', 2]);
  expect(found(pooled)).toEqual(found(inTurn));
});

test('a training that diverged cannot be resumed into the same failure', async () => {
  const study = opened(planOf({ ...SMALL, steps: 300, learningRate: 500 }));
  await expect(goneOn(study)).rejects.toThrow('diverged');
  expect(study.obstacle).toMatch('Start again');
});

test('an arm that changes the span is tested on all of it', () => {
  const arms = [{ name: 'Longer', changes: { span: [2, 10] } }];
  const plan = parsePlan({ recipe: starterTuning('a/b'), seeds: 1, backend: 'auto', arms }, String);
  expect(recipeOf(plan, { seed: 1, arm: 0 }).lengths.at(-1)).toBe(10);
});
