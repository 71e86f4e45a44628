import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lengthwise, WITH_CHROMIUM } from '../../e2e/support/command-line';
import { folderFiles, parseLines, ROOT } from '../../e2e/support/fixtures';
import { scratch } from '../../e2e/support/scratch';
import { sum } from '../stats/series';

const MODELS = join(ROOT, 'models');
const linesOf = async (words, ...paths) => parseLines((await lengthwise(words, { paths, env: WITH_CHROMIUM })).stdout);

test('train writes a folder and a report for each seed', async () => {
  const words = 'train --task parity --width 16 --heads 2 --batch-tokens 64 --steps 2 --seed 4 --seeds 2 --out';
  const reports = await linesOf(words, scratch('out'));
  expect(reports).toMatchObject(
    [4, 5].map((seed) => ({ seed, steps: 2, complete: true, seen: { n: 64 }, unseen: { n: 64 } })),
  );
  const [first, second] = [4, 5].map((seed) => folderFiles(scratch(`out/seed-${seed}`)));
  expect(first['model.safetensors'].equals(second['model.safetensors'])).toBe(false);
  expect(JSON.parse(second['recipe.json'])).toMatchObject({ task: 'parity', seed: 5, steps: 2 });
});

test("train takes a built-in model's recipe", async () => {
  const [report] = await linesOf('train --steps 1 --out', scratch('again'), join(MODELS, 'tiny-sequence/recipe.json'));
  expect(report).toMatchObject({ steps: 1, complete: true });
  expect(readFileSync(scratch('again/config.json'))).toEqual(readFileSync(join(MODELS, 'tiny-sequence/config.json')));
});

test('the built-in models take at most 8 MB', () => {
  const sizes = readdirSync(MODELS, { recursive: true }).map((path) => statSync(join(MODELS, path)).size);
  expect(sum(sizes)).toBeLessThan(8e6);
});
