import { expect, test, vi } from 'vitest';
import { tinyTrainer } from '../../e2e/support/trainers';
import { TinySetup } from './tiny-setup';
import { roundAt, trusted } from './self-teaching';
import { starterRecipe } from './starters';
import { Trainer } from './trainer';

const recipe = {
  ...starterRecipe('parity'),
  types: [1],
  seen: [1, 2],
  width: 16,
  heads: 2,
  layers: 1,
  batchTokens: 64,
  steps: 60,
  rounds: 2,
};

test('the rounds share the second half of the steps', () => {
  expect([0, 29, 30, 44, 45, 59].map((step) => roundAt(recipe, step))).toEqual([0, 0, 1, 1, 2, 2]);
});

test('the answers that are kept are whole, long and sure', () => {
  const answer = (id, length, surprisal, cutOff = false) => ({
    id,
    tokens: new Array(length),
    logProbabilities: [0, -surprisal],
    cutOff,
  });
  const answers = [
    answer('short', 2, 0),
    answer('endless', 9, 0, true),
    answer('c', 3, 3),
    answer('b', 3, 2),
    answer('a', 3, 1),
  ];
  expect(trusted(answers).map(({ id }) => id)).toEqual(['a', 'b']);
});

test('it learns from its own answers, wrong ones too, and goes on from its state to the same weights', async () => {
  const trainer = await tinyTrainer({ ...recipe, learningRate: 0.03 });
  while (trainer.losses.length < 35) await trainer.step();
  const state = structuredClone({ ...trainer.state, losses: trainer.losses });
  const { vocabulary } = trainer.setup.curriculum;
  const [one, odd] = vocabulary.encodeSolved('parity: 1; answer:', 'odd').tokens.filter((_, place) => place % 2 === 1);
  const isRight = ({ tokens }) => tokens.filter((token) => token === one).length % 2 === Number(tokens.includes(odd));
  expect(state.ownAnswers[0].map(({ targets }) => targets.findIndex((target) => target >= 0))).toEqual(
    state.ownAnswers[0].map(() => 4),
  );
  expect(state.ownAnswers[0].every(isRight)).toBe(false);

  while (trainer.losses.length < 44) await trainer.step();
  const setup = new TinySetup(trainer.setup.recipe);
  const asked = vi.spyOn(setup.curriculum, 'question');
  const again = await Trainer.open(trainer.network, setup, state);
  while (again.losses.length < 44) await again.step();
  expect([again.weights, asked.mock.calls.length]).toEqual([trainer.weights, 0]);
});
