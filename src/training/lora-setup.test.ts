import { describe, expect, test } from 'vitest';
import { checkpointFiles } from '../../e2e/support/fixtures';
import { filesOf, logitsAfter, openModel } from '../../e2e/support/node-engine';
import { branchingExamples, caseRecipe, caseTrainer, openTunable, TUNING_CASES } from '../../e2e/support/trainers';
import { assertTrainsAs } from '../../e2e/support/training-parity';
import { wasmNetwork } from '../model/network';
import { relativeError, sum } from '../stats/series';
import { Trainer } from './trainer';
import { treeSteps } from './tree-steps';

const [QWEN, PARTLY] = TUNING_CASES;
const gradientOf = async (trainer, ...given) => (await trainer.gradient(...given)).values.slice();

describe.each(TUNING_CASES)('$family at $bits bits', (own) => {
  test("the gradients and ten AdamW steps are PEFT's, tensor by tensor", async () => {
    await assertTrainsAs(await caseTrainer(own), `tuning-${own.family}-${own.bits}`);
  });

  test('a tree batch has the gradient of the flat one, from fewer tokens', async () => {
    const trainer = await caseTrainer(own);
    const examples = branchingExamples(trainer);
    const limits = { trainingTokens: { usual: 1024, most: 1024 } };
    const tokens = (shares) =>
      sum(treeSteps(examples, { attentionWindow: Infinity }, limits, shares).map((step) => step.tokens.length));
    expect(tokens(true)).toBeLessThan(0.6 * tokens(false));
    const [tree, flat] = [await gradientOf(trainer, examples, true), await gradientOf(trainer, examples, false)];
    expect(relativeError(tree, flat)).toBeLessThan(1e-5);
  });
});

test('blocks that are computed again give the gradient of those that are kept, bit for bit', async () => {
  const forgetful = (layout) => {
    const network = wasmNetwork(layout);
    network.device.keptBytes = 0;
    return network;
  };
  const [kept, again] = [await caseTrainer(QWEN), await caseTrainer(QWEN, forgetful)];
  const examples = kept.setup.examples(0);
  expect(await gradientOf(again, examples)).toEqual(await gradientOf(kept, examples));
});

test('the exported adapter, loaded over its base, is the model that was trained', async () => {
  const files = filesOf(checkpointFiles());
  const { network, setup } = await openTunable(files, 4, { ...caseRecipe(PARTLY), learningRate: 0.05 });
  const trainer = await Trainer.open(network, setup);
  const [{ tokens }] = setup.examples(0);
  const untuned = logitsAfter((await openModel(files, 4)).network, tokens);
  expect(logitsAfter(network, tokens)).toEqual(untuned);
  while (trainer.losses.length < 3) await trainer.step();
  const loaded = await openModel(files, 4, filesOf(trainer.files()));
  expect(logitsAfter(loaded.network, tokens)).toEqual(logitsAfter(network, tokens));
  expect(relativeError(logitsAfter(network, tokens), untuned)).toBeGreaterThan(0.01);
});

test('an example that no step can hold is refused with its size', () => {
  const example = { tokens: new Array(65).fill(1), targets: new Array(65).fill(1) };
  const limits = { trainingTokens: { usual: 32, most: 64 } };
  expect(() => treeSteps([example], { attentionWindow: Infinity }, limits)).toThrow(
    'takes 65 tokens, and this backend trains on at most 64',
  );
});
