import { describe, expect, test } from 'vitest';
import { fixture, folderFiles, readFixture } from '../../e2e/support/fixtures';
import { filesOf, logitsAfter, openModel } from '../../e2e/support/node-engine';
import { expectParity } from '../../e2e/support/python-parity';
import { floats } from '../../e2e/support/reference';
import { TWIN_CASES } from '../../e2e/support/twin-cases';
import { logSumExp, relativeError } from '../stats/series';
import { Curriculum } from './curriculum';
import { recipeIn } from './recipe';
import { openShard } from './shard';
import { Trainer } from './trainer';

async function opened(recipe, shards = 2) {
  const trainer = new Trainer(recipe);
  await trainer.open(openShard, 'wasm', shards);
  return trainer;
}

describe.each(TWIN_CASES)('$encoding', (recipe) => {
  test("the gradients and ten AdamW steps are PyTorch's, tensor by tensor", async () => {
    const twin = readFixture(`references/twin-${recipe.encoding}.json`);
    const trainer = await opened(recipe);
    const initial = trainer.weights.slice();
    const change = (weights) => weights.map((value, place) => value - initial[place]);
    const gradient = (await trainer.gradient()).values;
    while (trainer.losses.length < 10) await trainer.step();

    expect(relativeError(trainer.losses, twin.losses)).toBeLessThan(1e-5);
    // Without rotation, a key's bias moves all of a query's scores alike. Its gradient is rounding noise alone.
    const isNoise = (name) => name.endsWith('k_proj.bias') && !['rope', 'randomised'].includes(recipe.encoding);
    for (const { name, start, end } of trainer.blueprint.slots.filter((slot) => !isNoise(slot.name))) {
      const error = (ours, theirs) => relativeError(ours.subarray(start, end), theirs.subarray(start, end));
      expect(error(gradient, floats(twin.firstGradients)), name).toBeLessThan(1e-4);
      expect(error(change(trainer.weights), change(floats(twin.weights))), name).toBeLessThan(1e-3);
    }
  });

  test("the engine, on the exported files, gives the trainer's loss", async () => {
    const trainer = await opened({ ...recipe, learningRate: 0.05 });
    while (trainer.losses.length < 10) await trainer.step();
    const { network, tokenizer, architecture } = await openModel(filesOf(trainer.files()), 32);
    const curriculum = new Curriculum(recipe);
    const text = 'parity: 1 0 1; steps: odd odd even; answer: even';
    const { tokens } = tokenizer.encodePrompt({ text });
    expect(tokens).toEqual(
      curriculum.vocabulary.encodeSolved('parity: 1 0 1; steps:', 'odd odd even; answer: even').tokens.slice(0, -1),
    );

    const columns = tokens.length;
    const shard = await openShard({ architecture, slots: trainer.blueprint.slots, columns, device: 'wasm' });
    const { loss } = await shard(
      trainer.weights,
      {
        tokens: Int32Array.from(tokens),
        targets: new Int32Array(columns).fill(-1).with(-1, 3),
        positions: Int32Array.from(curriculum.testPositions().slice(0, columns)),
        starts: new Int32Array(columns),
      },
      1,
    );
    const logits = logitsAfter(network, tokens);
    expect(logSumExp(logits) - logits[3]).toBeCloseTo(loss, 4);
  });
});

test('a diverging loss stops with its cause and a remedy', async () => {
  const trainer = await opened({ ...TWIN_CASES[0], learningRate: 50, steps: 100 }, 1);
  const train = async () => {
    while (trainer.losses.length < 100) await trainer.step();
  };
  await expect(train()).rejects.toThrow(/diverged at step \d+.*learning rate of 50.*Try 0.005/);
});

describe('a version 1 model', () => {
  const files = folderFiles(fixture('formats/trained-v1'));

  test('gives the tokens, probabilities and hidden states that transformers gives', async () => {
    await expectParity(await openModel(filesOf(files), 32), 'trained', 10, 1e-4);
  });

  test('has the config and tokenizer that training writes today', async () => {
    const written = new Trainer(await recipeIn(filesOf(files))).files();
    for (const name of Object.keys(files).filter((file) => file.endsWith('.json'))) {
      expect(Buffer.from(written[name]).toString()).toBe(files[name].toString());
    }
  });
});
