import { expect, test } from 'vitest';
import { checkpointFiles, checkpointWithNaN } from '../../e2e/support/fixtures';
import { filesOf, openModel } from '../../e2e/support/node-engine';
import { readerOf, readingWarnings } from './reading-check';

test.each([
  ['random weights', checkpointFiles(), /like noise \(\d\.\d bits a character/],
  ['a NaN', checkpointWithNaN(), /like noise\. /],
])('a model with %s gets the warning', async (_, files, warning) => {
  const { network, tokenizer } = await openModel(filesOf(files), 8);
  expect(await readingWarnings(readerOf(network), tokenizer, network.architecture)).toEqual([
    expect.stringMatching(warning),
  ]);
});

test.each([
  [0.1, []],
  [2, [expect.stringContaining('cannot repeat a phrase')]],
])('with %d nats a token of the repeated ending, and few before it, the warnings are %j', async (nats, warnings) => {
  const { network, tokenizer } = await openModel(filesOf(checkpointFiles()), 8);
  const read = [];
  const isInEcho = () => /again.*boat./.test(tokenizer.decode(read));
  network.predict = async (questions) =>
    questions.map(({ token }) => (read.push(token), { logProbability: isInEcho() ? -nats : -0.1 }));
  expect(await readingWarnings(readerOf(network), tokenizer, network.architecture)).toEqual(warnings);
});
