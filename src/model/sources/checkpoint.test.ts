import { expect, test } from 'vitest';
import { checkpointFiles } from '../../../e2e/support/fixtures';
import { filesOf } from '../../../e2e/support/node-engine';
import { emptyMatrix, readRow, writeRows } from '../../compute/matrix';
import { WASM_MEMORY } from '../../inference/backends/backend';
import { readArchitecture } from '../architecture';
import { assertFits, EMBEDDING, HEAD, layoutOf } from '../weights';
import { inspectCheckpoint } from './checkpoint';
import { toFloat32 } from './floats';

const inspect = (files) => inspectCheckpoint(filesOf(files), 8, WASM_MEMORY);
const withConfig = (config) => checkpointFiles('qwen2', config);
const withFile = (name, text) => ({ ...checkpointFiles(), [name]: Buffer.from(text) });
const lacking = (name, files = checkpointFiles()) =>
  Object.fromEntries(Object.entries(files).filter(([file]) => file !== name));

/** The fixture's weights with a changed header, and `added` bytes at their end. */
function withTensors(change, added = () => Buffer.of()) {
  const file = checkpointFiles()['model.safetensors'];
  const start = 8 + file.readUInt32LE(0);
  const [header, data] = [JSON.parse(file.subarray(8, start)), file.subarray(start)];
  change(header, data.length);
  const text = Buffer.from(JSON.stringify(header));
  const length = Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer);
  return withFile('model.safetensors', Buffer.concat([length, text, data, added(header, data)]));
}

test.each([
  ['This is a "gpt2" model', withConfig({ model_type: 'gpt2' })],
  ['already quantized', withConfig({ quantization_config: { quant_method: 'awq' } })],
  ['"longrope" RoPE scaling', withConfig({ rope_scaling: { type: 'longrope', factor: 4 } })],
  ['only SiLU', withConfig({ hidden_act: 'gelu' })],
  ['bad hidden_size', withConfig({ hidden_size: 'wide' })],
  [
    'too large',
    withConfig({ hidden_size: 8192, num_attention_heads: 64, intermediate_size: 29568, num_hidden_layers: 80 }),
  ],
  ['The limit is a width of 1024', withConfig({ head_dim: 2e8 })],
  ['give it with --model', withConfig({ quantization_config: { quant_method: 'bitsandbytes' } })],
  [
    'is 1000000000 × 64 in BF16, and has 128 bytes',
    withTensors((header) => (header['model.norm.weight'].shape = [1e9, 64])),
  ],
  ['lack model.layers.3.', withConfig({ num_hidden_layers: 4 })],
  ['lack lm_head.weight', withConfig({ tie_word_embeddings: false })],
  ['is 128 × 64, but config.json implies 96 × 64', withConfig({ intermediate_size: 96 })],
  ['config.json is not valid JSON', withFile('config.json', '<html>')],
  ['git lfs pull', withFile('model.safetensors', 'version https://git-lfs.github.com/spec/v1')],
  ['cut short', withFile('model.safetensors', checkpointFiles()['model.safetensors'].subarray(0, 90_000))],
  ['no tokenizer.json', lacking('tokenizer.json')],
  [
    'model-00002-of-00002.safetensors, which is not there',
    lacking('model-00002-of-00002.safetensors', checkpointFiles('llama')),
  ],
])('refuses a checkpoint: %s', async (reason, files) => {
  await expect(inspect(files)).rejects.toThrow(reason);
});

test.each([false, true])('a stored head under a tied config is used if it differs: %s', async (differs) => {
  const files = withTensors(
    (header, end) => {
      const [from, to] = header[EMBEDDING].data_offsets;
      header[HEAD] = { ...header[EMBEDDING], data_offsets: [end, end + to - from] };
    },
    (header, data) => Buffer.from(data.subarray(...header[EMBEDDING].data_offsets)).fill(0, 0, differs ? 64 : 0),
  );
  const { notes, read } = await inspect(files);
  const matrices = new Map();
  await read((name, matrix) => void matrices.set(name, matrix));
  expect(matrices.has(HEAD) && readRow(matrices.get(HEAD), 0)[0] === 0).toBe(differs);
  expect(notes.join().includes('The stored one is used')).toBe(differs);
});

test('reads a config saved with a byte-order mark, in UTF-8 or UTF-16', async () => {
  const text = `\uFEFF${checkpointFiles()['config.json']}`;
  for (const encoding of ['utf8', 'utf16le']) {
    expect((await inspect(withFile('config.json', Buffer.from(text, encoding)))).layout.architecture.layers).toBe(3);
  }
});

test('a refusal for size names the bit width that would fit', () => {
  const sizes = {
    hidden_size: 1536,
    intermediate_size: 8960,
    num_hidden_layers: 28,
    num_attention_heads: 12,
    num_key_value_heads: 2,
  };
  const qwen = readArchitecture({ model_type: 'qwen2', vocab_size: 151936, tie_word_embeddings: true, ...sizes });
  expect(() => assertFits(layoutOf(qwen, 32), WASM_MEMORY)).toThrow(/take 6\.2 GB at 32 bits.* fits at 8 bits/);
});

test('float16 reads exactly, subnormals and infinities included', () => {
  const halves = Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7bff, 0xfc00, 0x7e00);
  expect([...toFloat32(halves.buffer, 'F16')]).toEqual([1, -2.5, 2 ** -24, 65504, -Infinity, NaN]);
});

test.each([4, 8])('quantizing to %i bits is off by at most a step, and keeps a NaN', (bits) => {
  const values = Float32Array.from({ length: 96 }, (_, i) => (i < 32 ? Math.sin(i) : i === 70 ? NaN : 0));
  const matrix = emptyMatrix({ rows: 3, columns: 32, bits });
  writeRows(matrix, 0, values);
  expect(Math.max(...readRow(matrix, 0).map((value, i) => Math.abs(value - values[i])))).toBeLessThanOrEqual(
    2 ** (1 - bits),
  );
  expect(readRow(matrix, 1).every((value) => value === 0)).toBe(true);
  expect(readRow(matrix, 2)[6]).toBeNaN();
});
