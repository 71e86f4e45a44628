import { expect, test } from 'vitest';
import { checkpointFiles } from '../../../e2e/support/fixtures';
import { filesOf } from '../../../e2e/support/node-engine';
import { WASM_MEMORY } from '../../inference/backends/backend';
import { inspectCheckpoint } from './checkpoint';
import { taggedFiles } from './file-names';
import { assertOnnxFits, inspectOnnx, ONNX_ON_WASM } from './onnx-export';
import { OnnxExport } from './refusals';

/** A repository whose graphs have those sizes, in megabytes. */
function exported(graphs, config = {}) {
  const json = Buffer.from(JSON.stringify({ model_type: 'gemma3_text', max_position_embeddings: 512, ...config }));
  const files = filesOf({ 'config.json': json, 'tokenizer.json': json });
  for (const [file, size] of Object.entries(graphs)) files.sizes.set(file, 1e6 * size);
  return files;
}
const ALL = {
  'onnx/model.onnx': 500,
  'onnx/model_quantized.onnx': 130,
  'onnx/model_q4.onnx': 200,
  'onnx/model_q4f16.onnx': 100,
};

test.each([
  [ALL, 8, 'fp32'],
  [ALL, 4, 'q4'],
  [{ ...ALL, 'onnx/model.onnx_data': 1500 }, 8, 'q4'],
  [{ ...ALL, 'onnx/model.onnx_data': 1500 }, 32, 'fp32'],
  [{ 'onnx/model_quantized.onnx': 1, 'onnx/model_fp16.onnx': 2 }, 8, 'q8'],
  [{ 'model.onnx': 1 }, 4, 'fp32'],
])('of %j, %d bits take %s', async (graphs, bits, type) => {
  expect((await inspectOnnx(exported(graphs), bits)).type).toBe(type);
});

test('a tag picks a form', async () => {
  expect((await inspectOnnx(taggedFiles(exported(ALL), 'q4f16'), 8)).files).toContain('onnx/model_q4f16.onnx');
  expect(() => taggedFiles(exported(ALL), 'int8')).toThrow('It has fp32, q4, q4f16, q8.');
});

test('of a model that also sees, only the text graphs and their data are fetched', async () => {
  const text = [
    'embed_tokens_q4.onnx',
    'decoder_model_merged_q4.onnx',
    'decoder_model_merged_q4.onnx_data',
    'decoder_model_merged_q4.onnx_data_1',
  ];
  const graphs = Object.fromEntries([...text, 'vision_encoder_q4.onnx'].map((file) => [`onnx/${file}`, 1]));
  const found = await inspectOnnx(exported(graphs, { text_config: { max_position_embeddings: 99 } }), 8);
  expect(found.files.filter((file) => file.startsWith('onnx/')).sort()).toEqual(
    text.map((file) => `onnx/${file}`).sort(),
  );
  expect(found).toMatchObject({
    context: 99,
    dataFiles: { 'embed_tokens_q4.onnx': 0, 'decoder_model_merged_q4.onnx': 2 },
  });
});

test.each([
  [exported(ALL, { model_type: 'bert', architectures: ['BertModel'] }), 'only decoders'],
  [exported({ 'onnx/decoder_model.onnx': 1 }), 'text-generation-with-past'],
  [exported({ 'onnx/model_q4.onnx': 1600 }), 'It is too large'],
])('an export is refused before its graphs are fetched: %#', async (files, cause) => {
  await expect(inspectOnnx(files, 8).then((found) => assertOnnxFits(found, ONNX_ON_WASM))).rejects.toThrow(cause);
});

test('the native engine keeps any model that it can load, and passes on the export of another', async () => {
  const withExport = (config) => filesOf({ ...checkpointFiles('qwen2', config), 'onnx/model.onnx': Buffer.of(1) });
  expect((await inspectCheckpoint(withExport(), 8, WASM_MEMORY)).files).not.toContain('onnx/model.onnx');
  await expect(inspectCheckpoint(withExport({ model_type: 'gpt2' }), 8, WASM_MEMORY)).rejects.toThrow(OnnxExport);
  await expect(inspectCheckpoint(withExport({ num_hidden_layers: 9 }), 8, WASM_MEMORY)).rejects.toThrow('weights lack');
});
