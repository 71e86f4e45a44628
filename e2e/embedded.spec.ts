import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { sum } from '../src/stats/series';
import { curves, drawn, heatmap, progress, test } from './support/app';
import { lengthwise, linesOf, scratch } from './support/command-line';
import { ROOT } from './support/fixtures';

const MODELS = join(ROOT, 'models');
const accuracy = (cells) => sum(cells.map(({ correct }) => correct)) / sum(cells.map(({ n }) => n));

test('a first visit draws a tiny model live, with no Hub and no WebGPU', async ({ page, publicApp, hub }) => {
  await page.goto(publicApp.url);
  await expect(page.getByRole('region', { name: 'Tiny model' })).toContainText('This is a tiny model');
  await expect.poll(async () => (await drawn(heatmap(page), 'accuracy')).length).toBe(54);
  await expect.poll(async () => (await drawn(curves(page), 'Probe')).length).toBe(5);
  await expect(progress(page)).toContainText('WASM, 1 thread');
  expect(hub.requests).toEqual([]);
});

test('tiny is right on the shortest third of its grid, and falls by the longest', async () => {
  expect((await lengthwise('run --model tiny --out', { paths: [scratch('run.json')] })).code).toBe(0);
  const [{ cells }] = await linesOf('report', scratch('run.json'));
  expect(accuracy(cells.filter(({ length }) => length <= 2))).toBeGreaterThanOrEqual(0.9);
  expect(accuracy(cells.filter(({ length }) => length === 7))).toBeLessThan(0.3);
  expect(cells.filter(({ seen }) => seen).every(({ length }) => length <= 4)).toBe(true);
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
