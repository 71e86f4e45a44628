import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lengthwise, linesOf } from '../../e2e/support/command-line';
import { folderFiles, parseLines, ROOT } from '../../e2e/support/fixtures';
import { scratch } from '../../e2e/support/scratch';
import { sum } from '../stats/series';

const MODELS = join(ROOT, 'models');

test('train takes a recipe under its flags, and writes a folder and a report for each seed', async () => {
  const words = 'train --width 16 --heads 2 --layers 1 --types 1 --batch-tokens 64 --steps 1 --seed 4 --seeds 2 --out';
  const recipe = join(MODELS, 'tiny-sequence/recipe.json');
  const { stdout } = await lengthwise(words, { paths: [scratch('out'), recipe] });
  const tally = { n: expect.toSatisfy((count) => count > 0) };
  expect(parseLines(stdout)).toMatchObject(
    [4, 5].map((seed) => ({ seed, steps: 1, complete: true, seen: tally, unseen: tally })),
  );
  const [first, second] = [4, 5].map((seed) => folderFiles(scratch(`out/seed-${seed}`)));
  expect(first['model.safetensors'].equals(second['model.safetensors'])).toBe(false);
  const { task, seen, learningRate } = JSON.parse(readFileSync(recipe, 'utf8'));
  expect(JSON.parse(second['recipe.json'])).toMatchObject({ task, seen, learningRate, seed: 5, width: 16 });
});

test('the built-in models take at most 8 MB', () => {
  const sizes = readdirSync(MODELS, { recursive: true }).map((path) => statSync(join(MODELS, path)).size);
  expect(sum(sizes)).toBeLessThan(8e6);
});

test('a length whose right answer is past a table of positions is refused', async () => {
  const model = scratch('learned');
  await linesOf('train --encoding learned --steps 2 --span 1-4 --seen 1-3 --types 1 --out', model);
  const run = (length) =>
    lengthwise(`run --lengths ${length} --span 1-${length} --model`, { paths: [model, '--out', scratch('far.json')] });
  expect(await run(12)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/At length 12: .* model's (\d+ positions|context of \d+)/),
  });
  expect((await run(4)).code).toBe(0);
});
