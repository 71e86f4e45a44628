import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { modelFolder } from '../src/cli/model-folder';
import { servedFolder, serveApp } from '../src/cli/server';
import { taskExperiment } from '../src/experiments/presets';
import { QWEN, QWEN_ONNX, QWEN_Q8 } from '../src/experiments/models/listed';
import {
  APP_DIRECTORY,
  button,
  drawn,
  goTo,
  heatmap,
  linkTo,
  modelList,
  progress,
  runOnShow,
  test as base,
} from './support/app';
import { lengthwise, WITH_CHROMIUM } from './support/command-line';
import { fixture, readFixture } from './support/fixtures';
import { mockHub } from './support/mock-hub';
import { completeOnOnnx } from './support/page-engine';
import { requestsOf, tokenAgreement } from './support/reference';
import { REPOSITORIES } from './support/repositories';
import { scratch } from './support/scratch';

const [FOLDER, ID] = [fixture('models/gpt2-onnx'), 'test/gpt2-ONNX'];
const sums = (model) => ({ ...taskExperiment('addition'), model, types: [1], lengths: [1, 2], perCell: 2 });

const test = base.extend({
  qwens: [{}, { option: true }],
  async hub({ qwens }, use) {
    const hub = await mockHub({ ...REPOSITORIES, [QWEN_ONNX.id]: REPOSITORIES[ID], ...qwens });
    await use(hub);
    hub.close();
  },
});

for (const backend of ['wasm', 'webgpu'])
  test(`on ${backend}, an export gives the tokens of Python's transformers${backend === 'webgpu' ? ' @slow' : ''}`, async ({
    page,
  }) => {
    const folder = modelFolder(FOLDER);
    const server = await serveApp({ appDirectory: APP_DIRECTORY, port: 0, hub: '', idle: true, folder });
    await page.goto(server.url);
    const reference = readFixture('references/gpt2.json');
    const source = servedFolder(folder, `${server.url}model/`);
    const { info, answers } = await completeOnOnnx(page, { source, bits: 8, backend }, requestsOf(reference));
    server.close();
    const { same, of, logProbabilityError } = tokenAgreement(answers, reference);
    expect([info.backend.engine, info.backend.name, same]).toEqual(['transformers.js', backend, of]);
    expect(logProbabilityError).toBeLessThan(1e-3);
  });

test('an export shows its size, fills a heatmap, says why it has no probes, and then needs no Hub @slow', async ({
  page,
  app,
  hub,
}) => {
  const fetched = [];
  page.context().on('request', (request) => fetched.push(request.url()));
  await page.goto(linkTo(app.url, sums(ID)));
  await expect(button(page, 'Run')).toBeEnabled();
  expect(fetched.filter((url) => /transformers|ort-wasm/.test(url))).toEqual([]);
  await button(page, 'Run').click();
  await page.getByRole('button', { name: /^Download \d+ kB/ }).click();
  await expect(progress(page)).toContainText(/Done 4 of 4.*transformers\.js on WASM/s);
  await expect.poll(() => drawn(heatmap(page), 'accuracy')).toHaveLength(2);
  await expect(page.getByText('An ONNX export gives no hidden states, so there is nothing to probe.')).toBeVisible();
  const first = await runOnShow(page);
  expect(first.results.map(({ response }) => response)).toEqual(new Array(4).fill(expect.stringMatching(/^\d+$/)));
  expect(fetched.filter((url) => !/^(blob:)?http:\/\/127\.0\.0\.1/.test(url))).toEqual([]);

  hub.close();
  await page.reload();
  await page.waitForFunction(() => 'lengthwise' in window);
  await page.evaluate((settings) => window.lengthwise.run(settings), sums(ID));
  expect(await runOnShow(page)).toMatchObject({ model: first.model, results: first.results });
  await goTo(page, 'Probes');
  await expect(page.getByRole('alert')).toContainText('so it cannot be probed');
});

test('the first version of the cache of exports still loads', async ({ page, app }) => {
  await page.goto(app.url);
  const { name, manifest } = readFixture('formats/onnx-cache-v1.json');
  const entries = manifest.files.map((file) => [file, [...REPOSITORIES[ID][file]]]);
  await page.evaluate(
    async ({ name, manifest, entries }) => {
      const cache = await caches.open(name);
      for (const [file, bytes] of entries)
        await cache.put(`https://lengthwise.invalid/${file}`, new Response(Uint8Array.from(bytes)));
      await cache.put('https://lengthwise.invalid/manifest.json', Response.json(manifest));
    },
    { name, manifest, entries },
  );
  await page.evaluate((settings) => window.lengthwise.run(settings), sums('gone/gpt2-ONNX'));
  expect(await runOnShow(page)).toMatchObject({ complete: true, model: { revision: manifest.revision } });
});

test('a picked folder and a command give the same answers, and what needs hidden states is refused first @slow', async ({
  page,
  app,
  hub,
}) => {
  await page.goto(linkTo(app.url, sums('gpt2-onnx')));
  await page.getByLabel('Checkpoint folder').setInputFiles(FOLDER);
  await expect(page.getByText('The model is read from its folder.')).toBeVisible();
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('Done 4 of 4');

  const env = { ...WITH_CHROMIUM, HF_ENDPOINT: hub.url };
  const command = (words, own = env) =>
    lengthwise(`${words} --model ${ID} --out`, { paths: [scratch('out.json')], env: own });
  expect(await command('lab')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no hidden states.*test\/gpt2\./),
  });
  expect(hub.weightDownloads).toBe(0);
  const run = 'run --task addition --types 1 --lengths 1-2 --per-cell 2';
  expect((await command(run)).code).toBe(0);
  expect(JSON.parse(readFileSync(scratch('out.json'), 'utf8')).results).toEqual((await runOnShow(page)).results);
  expect(await command(run, { HF_ENDPOINT: hub.url })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('runs in a browser'),
  });
});

for (const [trouble, qwens, chosen] of [
  ['reads Qwen like noise', {}, QWEN.id],
  ['cannot load Qwen', { [QWEN.id]: undefined }, QWEN_Q8.id],
])
  test.describe(() => {
    test.use({ qwens });
    test(`where the native engine ${trouble}, one click runs its export @slow`, async ({ page, publicApp }) => {
      await page.goto(publicApp.url);
      await button(page, 'Load Qwen-2.5 (676 MB)').click();
      await expect(
        page.getByText(/reads plain English like noise|Cannot load Qwen\/Qwen2.5-0.5B-Instruct:/),
      ).toBeVisible();
      await expect(modelList(page)).toHaveValue(chosen);
      await button(page, 'Run Qwen’s ONNX export (793 MB)').click();
      await expect(progress(page)).toContainText(/[1-9]\d* of \d+ items.*transformers\.js/s);
    });
  });
