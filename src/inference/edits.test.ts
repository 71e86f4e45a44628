import { expect, test } from 'vitest';
import { EDITED_FAMILIES, editedScores, editErrors, editJob } from '../../e2e/support/edits';
import { checkpointFiles, readFixture } from '../../e2e/support/fixtures';
import { filesOf, logitsAfter, openModel } from '../../e2e/support/node-engine';
import { localEngine } from '../cli/machine';
import { PLAIN_PATH } from './decoder';

test.each(EDITED_FAMILIES)("ablation, patching and steering give the scores of PyTorch's hooks: %s", async (family) => {
  const engine = localEngine('Node has no WebGPU.');
  const source = { kind: 'bytes', name: family, files: checkpointFiles(family) };
  const { architecture } = await engine.prepare({ source, bits: 32, backend: 'wasm', isTrainedHere: true });
  await engine.load(() => undefined);
  const { scores } = readFixture(`references/edits-${family}.json`);
  const { error, leastEffect } = editErrors(await editedScores(engine, editJob(architecture)), scores);
  engine.close();
  expect(error).toBeLessThan(1e-4);
  expect(leastEffect).toBeGreaterThan(10 * error);
});

async function opened() {
  const model = await openModel(filesOf(checkpointFiles()), 32);
  return { ...model, complete: async (...given) => (await model.complete(...given)).completions };
}

const request = (id, more) => ({ id, prompt: { text: 'all a are b, all b are c; premises:' }, maxTokens: 6, ...more });

test('items with one prompt and different edits share no edited token', async () => {
  const { complete } = await opened();
  const shift = new Float32Array(64).map((_, place) => Math.sin(place));
  const requests = [
    request('none'),
    request('mlp', { edits: [{ name: 'mlp', site: 'mlp', layer: 1, clears: true }] }),
    request('late', { edits: [{ name: 'late', site: 'residual', layer: 1, clears: false, shift, from: -3 }] }),
  ];
  const scores = async (tuning) =>
    Object.fromEntries(
      (await complete(requests, tuning)).map(({ id, logProbabilities }) => [id, logProbabilities[0].toFixed(4)]),
    );
  const together = await scores();
  expect(together).toEqual(await scores(PLAIN_PATH));
  expect(new Set(Object.values(together)).size).toBe(3);
});

test('an answer that may not stop yet takes the likeliest token that goes on', async () => {
  const { complete, network, tokenizer } = await opened();
  const logits = logitsAfter(network, tokenizer.encodePrompt(request().prompt).tokens);
  const ranked = [...logits.keys()].sort((a, b) => logits[b] - logits[a]);
  const stops = ranked.slice(0, 2).map((token) => tokenizer.decode([token]));
  const goesOn = (token) => !stops.some((stop) => tokenizer.decode([token]).includes(stop));
  const [stopped] = await complete([request('a', { stops })]);
  const [forced] = await complete([request('a', { stops, asLongAs: 'all a are b' })]);
  expect([stopped.tokens, forced.tokens[0]]).toEqual([[ranked[0]], ranked.find(goesOn)]);
  expect(forced.tokens.length).toBeGreaterThanOrEqual(4);
});

test('a constrained answer that may not stop yet names more options', async () => {
  const { complete } = await opened();
  const options = ['a', 'b', 'c', 'all', 'no'];
  const grammar = { lists: [{ opening: ' ', options, separator: ' ', take: 'distinct' }], endings: [...'.;,\n:<>'] };
  const [free, forced] = [
    await complete([request('a', { grammar })]),
    await complete([request('a', { grammar, asLongAs: options.join(' ') })]),
  ];
  expect([free[0].text.split(' ').length < 5, forced[0].text.split(' ').length]).toEqual([true, 5]);
});
