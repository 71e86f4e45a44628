import { expect } from '@playwright/test';
import { presetExperiment } from '../src/experiments/presets';
import { button, chooseHubModel, linkTo, modelList, progress, runOnShow, test } from './support/app';
import { readFixture } from './support/fixtures';
import { REVISION, TOKEN } from './support/mock-hub';
import { REPOSITORIES } from './support/repositories';

const cacheNames = (page) => page.evaluate(() => caches.keys());

async function open(page, url) {
  await page.goto('about:blank');
  await page.goto(linkTo(url, { ...presetExperiment(), types: [2], lengths: [2], perCell: 3, instructions: '' }));
  await expect(progress(page)).toContainText('These settings came from a link');
}

async function download(page, url, id = 'test/tiny') {
  await open(page, url);
  await chooseHubModel(page, id);
  await button(page, 'Run').click();
  await page.getByRole('button', { name: /^Download \d/ }).click();
}

async function runKeptModel(page, url, bits = '8-bit', id = 'test/tiny') {
  await open(page, url);
  await modelList(page).selectOption(id);
  await page.getByText('Engine', { exact: true }).click();
  await page.getByRole('radio', { name: bits }).check();
  await expect(page.getByText('The model is kept in this browser.')).toBeVisible();
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('Done 3 of 3 items');
}

test('the size comes first, and a second visit asks the Hub nothing', async ({ page, app, hub }) => {
  await open(page, app.url);
  await chooseHubModel(page, 'https://huggingface.co/test/tiny/tree/main');
  expect(hub.requests).toEqual([]);
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('This model is 303 kB.');
  expect(hub.weightDownloads).toBe(0);
  await button(page, 'Download 303 kB').click();
  await expect(progress(page)).toContainText('Done');
  const answers = () => page.evaluate(async () => JSON.parse(await window.lengthwise.save()).results);
  const first = await answers();

  hub.requests.length = 0;
  await runKeptModel(page, app.url);
  expect(hub.requests).toEqual([]);
  expect(await answers()).toEqual(first);
});

test('a split GGUF model runs from the Hub, and is kept @slow', async ({ page, app, hub }) => {
  await download(page, app.url, 'test/tiny-GGUF');
  await expect(progress(page)).toContainText('Done 3 of 3 items');
  hub.requests.length = 0;
  await runKeptModel(page, app.url, '8-bit', 'test/tiny-GGUF');
  expect(hub.requests).toEqual([]);
});

test('a broken ONNX export is refused, and the model behind it offered', async ({ page, app }) => {
  await open(page, app.url);
  await chooseHubModel(page, 'test/tiny-ONNX');
  await button(page, 'Run').click();
  await expect(page.getByRole('alert')).toContainText('It is an ONNX export with no tokenizer.json');
  await button(page, 'Use test/tiny').click();
  await expect(page.getByLabel('Hub id')).toHaveValue('test/tiny');
  await chooseHubModel(page, 'https://huggingface.co/test/tiny-GGUF/blob/main/m-q4_k_m.gguf?download=true');
  await expect(page.getByLabel('Hub id')).toHaveValue('test/tiny-GGUF:m-q4_k_m.gguf');
});

test('a gated model takes a token, which reaches the Hub alone and is stored nowhere', async ({ page, app, hub }) => {
  await open(page, app.url);
  await chooseHubModel(page, 'test/gated');
  for (const [token, reason] of [
    ['', 'give an access token'],
    ['hf_wrong', 'accept its terms'],
    ['hf_two words', 'Paste it again'],
  ]) {
    await page.getByLabel('Access token').fill(token);
    await button(page, 'Run').click();
    await expect(page.getByRole('alert')).toContainText(reason);
  }
  await page.getByLabel('Access token').fill(` ${TOKEN} `);
  await button(page, 'Run').click();
  await page.getByRole('button', { name: /^Download \d/ }).click();
  await expect(progress(page)).toContainText('Done');
  expect(hub.authorizations).toEqual({ site: new Set(['Bearer hf_wrong', `Bearer ${TOKEN}`]), storage: new Set() });

  const kept = await page.evaluate(async () => {
    const manifest = await caches.match('https://lengthwise.invalid/manifest.json');
    return [await window.lengthwise.save(), await manifest.text(), await caches.keys(), location.href];
  });
  const storage = await page.context().storageState({ indexedDB: true });
  expect(JSON.stringify([kept, storage, hub.requests])).not.toContain(TOKEN);
});

async function restoreCache(page, url, fixtureName) {
  await page.goto(url);
  await page.evaluate(
    async ({ name, entries }) => {
      const cache = await caches.open(name);
      for (const [url, base64] of Object.entries(entries)) {
        await cache.put(url, new Response(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))));
      }
    },
    readFixture(`formats/${fixtureName}.json`),
  );
}

test('a model kept in version 2 of the cache opens, with its file’s type', async ({ page, app, hub }) => {
  await restoreCache(page, app.url, 'model-cache-v2');
  await runKeptModel(page, app.url, '4-bit', 'test/coarse');
  expect((await runOnShow(page)).model.quantization).toBe('Q4_0');
  expect(hub.requests).toEqual([]);
});

test('a model kept in version 1 of the cache still opens', async ({ page, app, hub }) => {
  await restoreCache(page, app.url, 'model-cache-v1');
  await runKeptModel(page, app.url, '4-bit');
  expect(hub.requests).toEqual([]);

  // Its weights mean what they meant: the answers are those of the run saved with it.
  const responses = ({ results }) => Object.fromEntries(results.map(({ id, response }) => [id, response]));
  const { experiment, ...saved } = readFixture('formats/run-v1.json');
  await page.evaluate((settings) => window.lengthwise.run(settings), experiment);
  expect(responses(JSON.parse(await page.evaluate(() => window.lengthwise.save())))).toEqual(responses(saved));
});

test('an unfinished download of version 1 goes on where it was', async ({ page, app, hub }) => {
  await restoreCache(page, app.url, 'download-v1');
  await download(page, app.url);
  await expect(progress(page)).toContainText('Done');
  expect(hub.resumedAt).toEqual([136_564]);
});

test('a download shows bytes and time left, and cancelling leaves nothing behind', async ({ page, app, hub }) => {
  hub.weights = 'stall';
  await download(page, app.url);
  await expect(progress(page)).toContainText(/Downloading \d+ kB of 303 kB · \d+ s left/);
  await expect.poll(() => cacheNames(page)).toHaveLength(2);
  await button(page, 'Cancel').click();
  await expect(progress(page)).toContainText('Ready');
  await expect.poll(() => cacheNames(page)).toEqual([]);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

const responsesIn = (page) => page.evaluate(async () => JSON.parse(await window.lengthwise.save()).results);

test('a download goes on from a cut: at once, after the network is back, and after a reload @slow', async ({
  page,
  app,
  hub,
}) => {
  const half = Math.floor(REPOSITORIES['test/tiny']['model.safetensors'].length / 2);
  const forget = () => page.evaluate(async () => Promise.all((await caches.keys()).map((name) => caches.delete(name))));
  await download(page, app.url);
  await expect(progress(page)).toContainText('Done');
  const unbroken = await responsesIn(page);

  for (const fault of ['cut', 'drop', 'stall']) {
    await forget();
    Object.assign(hub, { weights: fault, resumedAt: [], weightDownloads: 0 });
    await download(page, app.url);
    if (fault === 'drop')
      await expect(page.getByRole('alert')).toContainText('The download of model.safetensors broke off');
    const pieces = () =>
      page.evaluate(async () => (await (await caches.open('lengthwise-download-v1 test/tiny')).keys()).length);
    if (fault === 'stall') {
      await expect.poll(pieces).toBeGreaterThan(0);
      // The worker outlives its page for a moment, and may ask for the rest.
      hub.weights = 'down';
      await page.goto('about:blank');
      await expect.poll(() => page.workers()).toEqual([]);
    }
    if (fault !== 'cut') {
      hub.weights = 'serve';
      await download(page, app.url);
    }
    await expect(progress(page)).toContainText('Done');
    expect([hub.weightDownloads, hub.resumedAt.length], fault).toEqual([1, 1]);
    expect(hub.resumedAt[0], fault).toBeGreaterThanOrEqual(Math.floor(half / 2));
    expect(await responsesIn(page)).toEqual(unbroken);
    expect(await cacheNames(page)).toEqual(['lengthwise-model-v1 test/tiny 8']);
  }
  expect(hub.requests.filter((url) => url.includes('/resolve/') && !url.includes(REVISION))).toEqual([]);
});

test('each bad answer of the Hub has its own message, and leaves nothing in the cache @slow', async ({
  page,
  app,
  hub,
}) => {
  await open(page, app.url);
  for (const [fault, message, id = 'test/tiny'] of [
    [{ status: 401 }, '401: the model does not exist, or it is private or gated'],
    [{ status: 404 }, '404: there is no such model or file'],
    [{ status: 429 }, '429: too many requests'],
    [{ weights: 'page' }, 'A web page came in place of model.safetensors'],
    [{ weights: 'corrupt' }, 'model.safetensors arrived damaged: its hash'],
    [{ weights: 'long' }, 'model.safetensors arrived damaged: it is longer'],
    [{ weights: 'corrupt' }, '.gguf arrived damaged: its hash', 'test/tiny-GGUF'],
  ]) {
    Object.assign(hub, { status: 0, weights: 'serve' }, fault);
    await chooseHubModel(page, id);
    await button(page, 'Run').click();
    if (message.includes('damaged')) await page.getByRole('button', { name: /^Download \d/ }).click();
    await expect(page.getByRole('alert')).toContainText(message);
    expect(await cacheNames(page), message).toEqual([]);
  }
});

test('with no room to keep it, the model runs from memory and says so', async ({ page, app }) => {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(app.url).origin, quotaSize: 50_000 });
  await download(page, app.url);
  await button(page, 'Go on without storing').click();
  await expect(progress(page)).toContainText('Done');
  await expect(progress(page)).toContainText('will not be kept');
  expect(await cacheNames(page)).toEqual([]);
});

test('models that cannot run are refused before the download', async ({ page, app, hub }) => {
  await open(page, app.url);
  const reasons = {
    'test/gpt2': 'This is a "gpt2" model',
    'test/huge': 'too large',
    'test/absent': 'does not exist',
    qwen: 'owner/name',
  };
  for (const [id, reason] of Object.entries(reasons)) {
    await chooseHubModel(page, id);
    await button(page, 'Run').click();
    await expect(page.getByRole('alert')).toContainText(reason);
  }
  expect(hub.requests.filter((url) => url.endsWith('.safetensors'))).toEqual([]);
});
