import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { itemRecords } from '../src/formats/item-records';
import { taskExperiment } from '../src/experiments/presets';
import {
  button,
  downloadBy,
  drawn,
  goTo,
  heatmap,
  itemsDone,
  linkTo,
  modelList,
  progress,
  test as base,
} from './support/app';
import { jsonLines } from './support/command-line';
import { KEY, mockEndpoint } from './support/mock-endpoint';
import { saved } from './support/scratch';

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async server({}, use) {
    const server = await mockEndpoint();
    await use(server);
    server.close();
  },
});

const sums = (server, changes) => ({
  ...taskExperiment('addition'),
  ...{ endpoint: server.url, model: 'adder', answerMode: 'free', types: [1], lengths: [1, 2, 3], ...changes },
});

test('an endpoint fills a heatmap through a rate limit, and its key is stored nowhere', async ({
  page,
  app,
  server,
}) => {
  server.needsKey = true;
  await page.goto(linkTo(app.url, { ...sums(server), endpoint: undefined, model: 'test/tiny' }));
  await modelList(page).selectOption({ label: 'An endpoint, such as Ollama…' });
  await page.getByLabel('Endpoint', { exact: true }).fill(server.url);
  await button(page, 'List its models').click();
  await expect(page.getByRole('alert')).toContainText('it needs a key');
  await page.getByLabel('API key').fill(KEY);
  await button(page, 'List its models').click();
  await expect(page.getByLabel('Model name')).toHaveValue('adder');
  const limited = { status: 429, headers: { 'Retry-After': '1', 'Access-Control-Expose-Headers': 'Retry-After' } };
  server.faults = [...new Array(6), limited];
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('answered 429; trying again');
  await expect(progress(page)).toContainText(`Done 15 of 15`);
  await expect.poll(() => drawn(heatmap(page), 'accuracy')).toEqual([100, 100, 100]);
  await expect(page.getByText('An endpoint gives text alone, so there is nothing to probe.')).toBeVisible();

  const stored = await page.evaluate(async () => {
    const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await settled(indexedDB.open('lengthwise-runs'));
    const heads = await settled(database.transaction('heads').objectStore('heads').getAll());
    return JSON.stringify([heads, { ...localStorage }, { ...sessionStorage }]);
  });
  const file = readFileSync(await downloadBy(page, 'Save run'), 'utf8');
  expect([stored, file].map((text) => [text.includes(server.host), text.includes(KEY)])).toEqual(
    new Array(2).fill([true, false]),
  );

  // A link to another host, in the same tab.
  const other = await mockEndpoint();
  await page.evaluate((link) => (location.href = link), linkTo(app.url, sums(other)));
  await expect(progress(page)).toContainText(`Nothing is sent to ${other.host}`);
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('Done');
  other.close();
  expect(new Set(other.requests.map(({ authorization }) => authorization))).toEqual(new Set([undefined]));
});

test('a link and a reload wait for a click, even where the name is a built-in model’s', async ({
  page,
  publicApp,
  server,
}) => {
  Object.assign(server, { models: [{ id: 'tiny' }], delayMs: 100 });
  await page.goto(linkTo(publicApp.url, sums(server, { model: 'tiny', perCell: 40 })));
  await expect(progress(page)).toContainText(`Nothing is sent to ${server.host} until you press Run`);
  await expect(page.getByText(`The questions go to ${server.host}.`)).toBeVisible();
  expect(server.requests).toEqual([]);
  await button(page, 'Run').click();
  await expect.poll(() => itemsDone(page)).toBeGreaterThan(0);
  await page.reload();
  await button(page, 'Resume').waitFor();
  const asked = server.requests.length;
  await goTo(page, 'Inspect');
  await expect(page.getByRole('alert')).toContainText('An endpoint gives text alone');
  await goTo(page, 'Run');
  expect(server.requests).toHaveLength(asked);
  await button(page, 'Resume').click();
  await expect(progress(page)).toContainText('Done 120 of 120');
});

test('a server that refuses the page’s origin gets advice', async ({ page, app, server }) => {
  server.allowsOrigin = false;
  await page.goto(linkTo(app.url, sums(server)));
  await button(page, 'Run').click();
  await expect(page.getByRole('alert')).toContainText(`OLLAMA_ORIGINS=${new URL(app.url).origin}`);
});

test('items with responses import, and draw their heatmap', async ({ page, app }) => {
  const items = [...itemRecords({ task: 'addition', types: [1], lengths: [1, 2], perCell: 2 })];
  const answers = items.map((item) => ({ ...item, model: 'mine', response: item.length > 1 ? '0' : item.answer }));
  await page.goto(app.url);
  await goTo(page, 'Saved');
  await page.getByLabel('Files to import').setInputFiles(saved('answers.jsonl', jsonLines(answers)));
  await page.getByRole('button', { name: /^Open Addition/ }).click();
  await expect.poll(() => drawn(heatmap(page), 'accuracy')).toEqual([100, 0]);
});
