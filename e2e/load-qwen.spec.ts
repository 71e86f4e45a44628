import { expect } from '@playwright/test';
import { QWEN, QWEN_Q8 } from '../src/experiments/models/listed';
import { asHardware, button, heatmap, modelList, open, patchEngineWorker, progress, test as base } from './support/app';
import { fixture, folderFiles } from './support/fixtures';
import { mockHub } from './support/mock-hub';
import { REPOSITORIES } from './support/repositories';

const [smaller] = Object.values(folderFiles(fixture('gguf/qwen3')));
const GGUF = { ...folderFiles(fixture('gguf/qwen2')), 'qwen2-q4_k_m.gguf': smaller };

const test = base.extend({
  hasGguf: true,
  async hub({ hasGguf }, use) {
    const hub = await mockHub({ ...REPOSITORIES, ...(hasGguf && { [QWEN_Q8.id]: GGUF }) });
    await use(hub);
    hub.close();
  },
});

const banner = (page) => page.getByRole('region', { name: 'Next steps' });
const weightsAsked = (hub) => [
  ...new Set(hub.requests.flatMap((url) => /[^/]+\.(gguf|safetensors)$/.exec(url)?.[0] ?? [])),
];

async function untilAnswering(page, title) {
  await expect(heatmap(page)).toContainText(`Baseline · core · ${title}`);
  await expect(progress(page)).toContainText(/[1-9]\d* of \d+ items/);
  await expect(banner(page)).toHaveCount(0);
}

test("the button fetches Qwen's Q8_0 file", async ({ page, publicApp, hub }) => {
  await page.goto(publicApp.url);
  await button(page, 'Load Qwen-2.5 (676 MB)').click();
  await untilAnswering(page, 'Qwen2.5-0.5B-Instruct-GGUF');
  expect(weightsAsked(hub).sort()).toEqual(['qwen2-q8_0-00001-of-00002.gguf', 'qwen2-q8_0-00002-of-00002.gguf']);
  await expect(progress(page).getByRole('note')).toContainText('reads plain English like noise');
});

test('the smaller file is one press away, and its figure names its type @slow', async ({ page, publicApp, hub }) => {
  await page.goto(publicApp.url);
  await button(page, 'Smaller file (491 MB)').click();
  await untilAnswering(page, 'Qwen2.5-0.5B-Instruct-GGUF:Q4_K_M');
  expect(weightsAsked(hub)).toEqual(['qwen2-q4_k_m.gguf']);
  // What the stand-in's tensors really are.
  await expect(heatmap(page)).toContainText('constrained answers · Q4_0');
});

test('safetensors that the browser holds are used, with no request', async ({ page, app, hub }) => {
  await open(page, app.url);
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('Done');
  await modelList(page).selectOption('tiny');
  await button(page, 'Run').click();
  hub.requests.length = 0;
  await button(page, 'Load Qwen-2.5').click();
  await untilAnswering(page, 'Qwen2.5-0.5B-Instruct');
  await expect(modelList(page)).toHaveValue(QWEN.id);
  expect(hub.requests).toEqual([]);
});

test('with a real GPU, the first screen fetches its runtime only when asked for the time @slow', async ({
  page,
  publicApp,
}) => {
  const fetched = [];
  page.context().on('request', (request) => request.url().includes('ort-wasm') && fetched.push(request.url()));
  await page.addInitScript(asHardware);
  await patchEngineWorker(page, asHardware);
  await page.goto(publicApp.url);
  await button(page, 'How long would Qwen-2.5 take here?').waitFor();
  expect(fetched).toEqual([]);
  await button(page, 'How long would Qwen-2.5 take here?').click();
  await expect(banner(page)).toContainText('Timing this device');
  await expect.poll(() => fetched).not.toEqual([]);
});

test('a Hub that is only busy is no reason to turn to the larger download', async ({ page, publicApp, hub }) => {
  hub.status = 429;
  await page.goto(publicApp.url);
  await button(page, 'Load Qwen-2.5 (676 MB)').click();
  await expect(page.getByRole('alert')).toContainText('Instruct-GGUF: ');
  await expect(modelList(page)).toHaveValue(QWEN_Q8.id);
});

test('a Hub that is down is named while it is waited for, and the next try is for the small file again', async ({
  page,
  publicApp,
  hub,
}) => {
  const held = [];
  await page.context().route(`${hub.url}/api/**`, (route) => held.push(route));
  await page.goto(publicApp.url);
  await button(page, 'Load Qwen-2.5 (676 MB)').click();
  await expect(progress(page)).toContainText(`Waiting for ${new URL(hub.url).host}`);
  await expect.poll(() => held.length).toBe(1);
  await held[0].abort();
  await expect(page.getByRole('alert')).toContainText('cannot be reached');
  await expect(modelList(page)).toHaveValue(QWEN_Q8.id);
  expect(held).toHaveLength(1);
});

test('cancelling the download turns to nothing else', async ({ page, publicApp, hub }) => {
  hub.weights = 'stall';
  // It is pressed before the first picture has begun.
  await page.context().route('**/tiny/model.safetensors', () => undefined);
  await page.goto(publicApp.url);
  await button(page, 'Load Qwen-2.5 (676 MB)').click();
  await expect(progress(page)).toContainText('Downloading');
  await button(page, 'Cancel').click();
  await expect(button(page, 'Run')).toBeEnabled();
  await expect(modelList(page)).toHaveValue(QWEN_Q8.id);
  expect(weightsAsked(hub)).not.toContain('model.safetensors');
});

test.describe('where the GGUF file is refused', () => {
  test.use({ hasGguf: false });

  test('the button turns to the safetensors, and says so', async ({ page, publicApp }) => {
    await page.goto(publicApp.url);
    await button(page, 'Load Qwen-2.5 (676 MB)').click();
    await untilAnswering(page, 'Qwen2.5-0.5B-Instruct');
    await expect(progress(page)).toContainText('GGUF could not be had, so the page turned to its safetensors');
    await expect(page.getByRole('alert')).toHaveCount(0);
  });
});

test('before Run the page says how long it will take, and offers fewer items of a long run', async ({
  page,
  app,
  hub,
}) => {
  await open(page, app.url, 1000);
  await expect(page.getByText('on this device, for')).toContainText(/About \d.+ for 33,000 items/);
  await page.getByRole('button', { name: /^Ask only/ }).click();
  await expect(page.getByLabel('Items per cell')).not.toHaveValue('1000');
  await expect(page.getByRole('button', { name: /^Ask only/ })).toHaveCount(0);
  expect(hub.requests).toEqual([]);
});
