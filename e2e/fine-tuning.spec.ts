import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { modelFolder } from '../src/cli/model-folder';
import { serveApp } from '../src/cli/server';
import { presetExperiment } from '../src/experiments/presets';
import { APP_DIRECTORY, button, downloadBy, heatmap, linkTo, open, progress, test } from './support/app';
import { linesOf } from './support/command-line';
import { fixture, parseLines, readFixture } from './support/fixtures';
import { completeInPage } from './support/page-engine';
import { agreement, answersOf, requestsOf } from './support/reference';

const answers = async (page) =>
  JSON.parse(await page.evaluate(() => window.lengthwise.save())).results.map(({ response }) => response);

test("an adapter with added tokens gives PEFT's numbers on WebGPU @slow", async ({ page, hub }) => {
  const [folder, adapter] = ['models/qwen2', 'adapters/resized'].map((path) => modelFolder(fixture(path)));
  const server = await serveApp({ appDirectory: APP_DIRECTORY, port: 0, hub: hub.url, folder, adapter });
  await page.goto(server.url);
  const expected = readFixture('references/adapter-resized.json');
  const request = { source: server.settings.folder, adapter: server.settings.adapter, bits: 32, backend: 'webgpu' };
  const { info, answers } = await completeInPage(page, request, requestsOf(expected)).finally(() => server.close());
  const { same, layerError, logProbabilityError } = agreement(answers, answersOf(expected), info.layers);
  expect([info.backend.name, same]).toEqual(['webgpu', 2]);
  expect(Math.max(layerError, logProbabilityError)).toBeLessThan(1e-3);
});

test('an adapter changes the answers, alike from the Hub and from a folder', async ({ page, appWithFolder }) => {
  await page.goto(
    linkTo(appWithFolder.url, { ...presetExperiment(), model: 'qwen2', types: [2, 6], perCell: 1, instructions: '' }),
  );
  const run = async (title) => {
    await button(page, 'Run').click();
    await expect(heatmap(page).getByText(`Baseline · core · ${title}`, { exact: true })).toBeVisible();
    await expect(progress(page)).toContainText('Done');
    return answers(page);
  };
  const plain = await run('qwen2');
  await page.getByText('Fine-tuning').click();
  await page.getByLabel('Adapter').fill('test/lora');
  const fromHub = await run('qwen2 + lora');
  await page.getByLabel('LoRA folder').setInputFiles(fixture('adapters/resized'));
  await expect(page.getByLabel('Adapter')).toHaveValue('resized');
  expect(await run('qwen2 + resized')).toEqual(fromHub);
  expect(fromHub).not.toEqual(plain);
});

test('the page and the command line export the same training set', async ({ page, app }) => {
  await open(page, app.url);
  await page.getByLabel('Task').selectOption('parity');
  await page.getByLabel('Regime').selectOption('short-to-long');
  await page.getByText('Fine-tuning').click();
  await page.getByLabel('Training examples per cell').fill('3');
  const examples = parseLines(readFileSync(await downloadBy(page, 'Export training set'), 'utf8'));
  expect(examples).toHaveLength(4 * 11 * 3);
  expect(await linesOf('training-set --task parity --regime short-to-long --per-cell 3')).toEqual(examples);
});
