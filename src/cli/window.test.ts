import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lengthwise, linesOf } from '../../e2e/support/command-line';
import { checkpointFiles, fixture } from '../../e2e/support/fixtures';
import { saved, scratch } from '../../e2e/support/scratch';
import { writeFolder } from '../../e2e/support/write-folder';

function shortWindowed() {
  writeFolder(scratch('model'), checkpointFiles('qwen2', { max_position_embeddings: 512 }));
  return scratch('model');
}

test('a needle run goes past the window, in lengths of the model’s own tokens', async () => {
  const words =
    'run --task needle --types 1,5 --lengths 500,1000 --per-cell 1 --backend wasm --rope-scaling yarn:2 --model';
  expect((await lengthwise(words, { paths: [shortWindowed(), '--out', scratch('run.json')] })).code).toBe(0);
  const { model, results } = JSON.parse(readFileSync(scratch('run.json'), 'utf8'));
  expect(model.window).toBe(512);
  expect(results).toHaveLength(4);
  // The fixture's tokenizer spells a word in several tokens.
  for (const { length, promptTokens } of results) expect(Math.abs(promptTokens / length - 1)).toBeLessThan(0.08);
});

test('read gives the loss by position, and how far two loads agree', async () => {
  const read = (...words) => linesOf('read', '--backend', 'wasm', '--tokens', '700', '--model', ...words);
  const model = shortWindowed();
  const [[loss], [same], [coarse]] = await Promise.all([
    read(model, '--rope-scaling', 'ntk:4', '--out', scratch('loss.svg')),
    read(model, '--against-bits', '8'),
    read(model, '--bits', '4', '--against-bits', '32'),
  ]);
  expect(loss.curves.map(({ name, bins }) => [name, bins.at(-1).to])).toEqual([
    ['As it is', 700],
    ['NTK × 4', 700],
  ]);
  expect(readFileSync(scratch('loss.svg'), 'utf8')).toContain('Window ends');
  expect(same.overall).toEqual({ n: 699, sameTop: 1, kl: expect.closeTo(0, 12) });
  expect(coarse.overall.sameTop).toBeLessThan(1);
  expect(coarse.overall.kl).toBeGreaterThan(1e-4);
});

test('read takes Windows line ends as plain ones', async () => {
  const read = (name, end) =>
    linesOf(
      'read',
      saved(name, `One more line.${end}`.repeat(30)),
      '--model',
      fixture('models/qwen2'),
      '--backend',
      'wasm',
    );
  const [[plain], [windows]] = await Promise.all([read('plain.txt', '\n'), read('windows.txt', '\r\n')]);
  expect(windows.curves).toEqual(plain.curves);
});

test('read refuses a text that is too short', async () => {
  const paths = [saved('short.txt', 'A few words.'), '--model', fixture('models/qwen2')];
  expect(await lengthwise('read --backend wasm', { paths })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs 64 or more'),
  });
});
