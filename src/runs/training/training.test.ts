import { expect, test, vi } from 'vitest';
import { checkpointFiles } from '../../../e2e/support/fixtures';
import { nodeHost } from '../../../e2e/support/node-host';
import { localProbes } from '../../cli/machine';
import { starterRecipe } from '../../training/starters';
import { parsePlan, recipeOf } from './plan';
import { Training } from './training';
import { starterTuning } from './tuning';

const opened = (saved) => new Training(saved, { openProbes: localProbes });
async function goneOn(training, host = nodeHost()) {
  await host.borrow('test', (loan) => training.goOn(loan)).ended;
  host.unload();
  return training;
}
const answers = ({ results }) => Object.fromEntries(results.map(({ id, response }) => [id, response]));

test('a training that the first release left in its last test is finished from those weights', async () => {
  const recipe = { ...starterRecipe('parity'), types: [1], span: [1, 2], seen: [1, 1], width: 16, heads: 2, steps: 2 };
  const whole = await goneOn(opened(Training.begin({ recipe, seeds: 1, backend: 'wasm' })));
  // Another step's weights, which training again would not end with.
  const [first] = whole.results;
  const latest = { seed: 1, step: 2, files: first.files };
  const saved = { ...Training.begin(whole.plan), head: { ...whole.head, latest }, results: [first] };
  const { status, results } = await goneOn(opened(saved));
  expect([status, results[1].files, answers(results[1])]).toEqual(['done', first.files, answers(first)]);
});

test('a long test that is stopped goes on from its answers', async () => {
  const recipe = { ...starterTuning('base'), examples: 1, perCell: 10, maxTokens: 8 };
  const host = nodeHost({ base: checkpointFiles() });
  const training = opened(Training.begin({ recipe, seeds: 1, backend: 'wasm' }));
  const clock = vi.spyOn(performance, 'now');
  let time = 0;
  clock.mockImplementation(() => (time += 10_000));
  training.subscribe(
    () => training.testing?.run.results.length > 0 && training.status === 'running' && training.stop(),
  );
  await goneOn(training, host);
  clock.mockRestore();
  const head = structuredClone(training.head);
  head.answered.results[0].response = 'kept';
  const { status, results } = await goneOn(opened({ ...Training.begin(training.plan), head }), host);
  expect([status, results[0].results.length, results[0].results[0].response]).toEqual(['done', 140, 'kept']);
});

test('an arm that changes the span is tested on all of it', () => {
  const arms = [{ name: 'Longer', changes: { span: [2, 10] } }];
  const plan = parsePlan({ recipe: starterTuning('a/b'), seeds: 1, backend: 'auto', arms }, String);
  expect(recipeOf(plan, { seed: 1, arm: 0 }).lengths.at(-1)).toBe(10);
});
