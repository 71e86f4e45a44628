import { expect, test } from 'vitest';
import { checkpointFiles, fixture, folderFiles, readFixture } from '../../../../e2e/support/fixtures';
import { filesOf, openModel } from '../../../../e2e/support/node-engine';
import { answersOf, floats, requestsOf } from '../../../../e2e/support/reference';
import { emptyMatrix, readRow } from '../../../compute/matrix';
import { WASM_MEMORY } from '../../../inference/backends/backend';
import { integers, relativeError, sum } from '../../../stats/series';
import { inspectCheckpoint } from '../checkpoint';
import { decodeBlocks, writeStoredRows } from './blocks';

const ggufOf = (family) => folderFiles(fixture(`gguf/${family}`));
const inspect = (files, bits = 8) => inspectCheckpoint(filesOf(files), bits, WASM_MEMORY);
const [llama] = Object.values(ggufOf('llama'));
const [firstPart, secondPart] = Object.entries(ggufOf('qwen2'));

async function valuesOf(files, bits) {
  const values = new Map();
  await (
    await inspect(files, bits)
  ).read((name, matrix) => {
    values.set(
      name,
      integers(0, matrix.rows - 1).flatMap((row) => [...readRow(matrix, row)]),
    );
  });
  return values;
}

test.each(Object.entries(readFixture('references/gguf-blocks.json')))(
  '%s blocks mean what they do to llama.cpp',
  (type, stored) => {
    const [bytes, expected] = [Uint8Array.from(Buffer.from(stored.bytes, 'base64')), floats(stored.values)];
    expect(relativeError(decodeBlocks(type, bytes), expected)).toBeLessThan(1e-7);
    const heldAt = (bits) => {
      const matrix = emptyMatrix({ rows: 2, columns: expected.length, bits });
      writeStoredRows(matrix, 1, type, bytes);
      return relativeError(readRow(matrix, 1), expected);
    };
    // A block with one step and no offset is not rounded again. The others move far less than their own step.
    expect(heldAt(8)).toBeLessThanOrEqual(/^(Q\d_0|IQ4)/.test(type) ? 1e-7 : 0.006);
    if (type === 'Q4_0') expect(heldAt(4)).toBe(0);
  },
);

test.each([
  ['qwen2', 8, 0.01],
  ['llama', 8, 0.01],
  ['qwen3', 4, 0.11],
])('every tensor of %s at %i bits is its checkpoint’s, but for rounding', async (family, bits, tolerance) => {
  const [actual, expected] = [await valuesOf(ggufOf(family), bits), await valuesOf(checkpointFiles(family), 32)];
  expect([...actual.keys()].sort()).toEqual([...expected.keys()].sort());
  for (const [name, values] of expected) expect(relativeError(actual.get(name), values), name).toBeLessThan(tolerance);
});

test('a split file runs alone, with transformers’ tokens and nearly its hidden states', async () => {
  const reference = readFixture('references/qwen2.json');
  const { tokenizer, complete } = await openModel(filesOf(ggufOf('qwen2')), 8);
  for (const { prompt, promptTokens } of reference.cases)
    expect(tokenizer.encodePrompt(prompt).tokens).toEqual(promptTokens);
  for (const { id, activations } of (await complete(requestsOf(reference))).completions) {
    expect(relativeError(activations.prompt, answersOf(reference)[id].activations.prompt)).toBeLessThan(0.05);
  }
});

test('a tied head that is stored twice is held once, and one that differs is kept', async () => {
  const changed = Buffer.from(secondPart[1]);
  changed[changed.length - 1] ^= 1;
  const checkpoints = [await inspect(ggufOf('qwen2')), await inspect({ ...ggufOf('qwen2'), [secondPart[0]]: changed })];
  expect(checkpoints.map(({ layout }) => layout.architecture.tiedHead)).toEqual([true, false]);
  // A file is read whole, or its hash could not be checked.
  expect(checkpoints[0].bytes).toBe(sum([firstPart, secondPart].map(([, { length }]) => length)));
});

test('takes the smallest file that has the bits, and safetensors before any', async () => {
  const several = { 'm-fp16.gguf': llama, 'm-q4_k_m.gguf': llama, 'M.Q8_0.gguf': llama, 'm-q4_0.gguf': llama };
  expect((await inspect(several, 8)).files).toEqual(['M.Q8_0.gguf']);
  expect((await inspect(several, 4)).files).toEqual(['m-q4_0.gguf']);
  expect((await inspect({ 'model.gguf': llama })).files).toEqual(['model.gguf']);
  expect((await inspect({ ...several, ...checkpointFiles() })).files).toContain('model.safetensors');
});

test('a coarse file keeps its values and its name at 8 bits, and cannot run unquantized', async () => {
  expect(await valuesOf(ggufOf('qwen3'), 8)).toEqual(await valuesOf(ggufOf('qwen3'), 4));
  expect((await inspect(ggufOf('qwen3'), 8)).quantization).toBe('Q4_0');
  expect((await inspect(ggufOf('llama'), 8)).quantization).toBeUndefined();
  await expect(inspect(ggufOf('qwen3'), 32)).rejects.toThrow('Choose 8 bits');
});

const edited = (from, to) => ({ 'model.gguf': Buffer.from(llama.toString('latin1').replaceAll(from, to), 'latin1') });
test.each([
  ['among IQ1_S, IQ2_XS. Name one', { 'm-iq1_s.gguf': llama, 'm-iq2_xs.gguf': llama }],
  ['is one of 2 parts, and 1 are there', Object.fromEntries([firstPart])],
  ['cut short', { 'model.gguf': llama.subarray(0, llama.length - 100) }],
  ['Fetch it again', { 'model.gguf': llama.subarray(0, 2000) }],
  ['git lfs pull', { 'model.gguf': Buffer.from('version https://git-lfs.github.com/spec/v1') }],
  ['This is a "gemma" model', edited('llama', 'gemma')],
  ['of the "tekkn" kind', edited('qwen2', 'tekkn')],
  ['lack blk.0.ffn_gate.weight', edited('ffn_gate', 'ffn_gone')],
])('refuses a GGUF file: %s', async (reason, files) => {
  await expect(inspect(files)).rejects.toThrow(reason);
});
