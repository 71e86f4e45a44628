import { expect, test } from 'vitest';
import { checkpointFiles, fixture, folderFiles, readFixture, withJsonChanges } from '../../../e2e/support/fixtures';
import { filesOf, openModel } from '../../../e2e/support/node-engine';
import { expectParity } from '../../../e2e/support/python-parity';
import { answersOf, requestsOf } from '../../../e2e/support/reference';
import { relativeError } from '../../stats/series';
import { safetensorsFile } from './safetensors';

const adapterFiles = (name) => folderFiles(fixture(`adapters/${name}`));
const open = (base, adapter, bits = 32) => openModel(filesOf(checkpointFiles(base)), bits, filesOf(adapter));
const BASES = {
  linear: 'qwen2',
  resized: 'qwen2',
  'trainable-tokens': 'qwen2',
  'saved-modules': 'llama',
  embedding: 'llama',
};

test.each(Object.entries(BASES))(
  "%s over %s gives PEFT's tokens, probabilities and hidden states",
  async (name, base) => {
    const expected = readFixture(`references/adapter-${name}.json`);
    await expectParity(await open(base, adapterFiles(name)), `adapter-${name}`, 2, 1e-4);
    const quantized = await (await open(base, adapterFiles(name), 8)).complete(requestsOf(expected).slice(0, 1));
    expect(
      relativeError(quantized.completions[0].activations.prompt, answersOf(expected)[0].activations.prompt),
    ).toBeLessThan(0.05);
  },
);

const withConfig = (changes) => withJsonChanges(adapterFiles('linear'), 'adapter_config.json', changes);
test.each([
  ['It uses use_dora', 'qwen2', withConfig({ use_dora: true })],
  ['It uses IA3', 'qwen2', withConfig({ peft_type: 'IA3' })],
  ['It uses pissa', 'qwen2', withConfig({ init_lora_weights: 'pissa_niter_4' })],
  ['but the base model implies', 'llama', adapterFiles('linear')],
  ['no adapter_model.safetensors', 'qwen2', { 'adapter_config.json': adapterFiles('linear')['adapter_config.json'] }],
  ['holds no weights', 'qwen2', { ...adapterFiles('linear'), 'adapter_model.safetensors': safetensorsFile([]) }],
  ['It is an MLX adapter', 'qwen2', { 'adapter_config.json': Buffer.from('{"fine_tune_type": "lora"}') }],
  ['not a PEFT adapter', 'qwen2', checkpointFiles()],
])('refuses an adapter: %s', async (reason, base, files) => {
  await expect(open(base, files)).rejects.toThrow(reason);
});
