import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { readSavedRun } from '../src/formats/saved-run';
import { presetExperiment } from '../src/experiments/presets';
import { totalOf } from '../src/experiments/schedule';
import { seededRandom } from '../src/stats/random';
import {
  button,
  downloadBy,
  goTo,
  itemsDone,
  linkTo,
  patchEngineWorker,
  progress,
  runOnShow,
  tinyExperiment,
  test,
} from './support/app';
import { readFixture } from './support/fixtures';

const findings = ({ results, curves, complete }) => ({ results, curves, complete });

async function unbroken(page, experiment) {
  await page.evaluate((settings) => window.lengthwise.run(settings), experiment);
  return findings(await runOnShow(page));
}

const untilPast = (page, count) => expect.poll(() => itemsDone(page), { intervals: [20] }).toBeGreaterThan(count);

/** Every result in the database, however many times it is there. */
const storedIds = (page) =>
  page.evaluate(async () => {
    const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await settled(indexedDB.open('lengthwise-runs'));
    const batches = await settled(database.transaction('results').objectStore('results').getAll());
    database.close();
    return batches.flat().map(({ id }) => id);
  });

async function survivesKills(kills, { context, publicApp }) {
  const experiment = tinyExperiment({ lengths: [1, 2, 3, 4, 5], perCell: 10 + 2 * kills, extra: 100 });
  const total = totalOf({ experiment });
  const random = seededRandom('kills');
  let page = await context.newPage();
  await page.goto(linkTo(publicApp.url, experiment));
  let done = 0;
  for (let kill = 0; kill < kills; kill++) {
    await expect(progress(page)).toContainText(/Running|Unfinished/);
    // A run that was killed while its model loaded waits to be asked.
    await expect(async () => {
      if (await button(page, 'Resume').isVisible()) await button(page, 'Resume').click({ timeout: 200 });
      expect(await itemsDone(page)).toBeGreaterThan(done);
    }).toPass({ intervals: [20] });
    await page.waitForTimeout(random.int(0, 80));
    done = await itemsDone(page);
    expect(done).toBeLessThan(total);
    const way = ['reload', 'close', 'crash'][kill % 3];
    if (way === 'reload') await page.reload();
    else {
      if (way === 'crash')
        await Promise.all([page.waitForEvent('crash'), page.goto('chrome://kill').catch(() => undefined)]);
      await page.close();
      page = await context.newPage();
      await page.goto(publicApp.url);
    }
  }
  await expect(progress(page)).toContainText('Done');
  const resumed = findings(await runOnShow(page));
  await expect.poll(async () => (await storedIds(page)).sort()).toEqual(resumed.results.map(({ id }) => id).sort());
  expect(resumed).toEqual(await unbroken(page, experiment));
}

test('after a second crash in a row, a run waits for Resume @slow', async ({ context, publicApp }) => {
  let page = await context.newPage();
  await page.goto(linkTo(publicApp.url, tinyExperiment({ perCell: 500 })));
  for (let crashes = 0; crashes < 2; crashes++) {
    await expect(progress(page)).toContainText('Running');
    await untilPast(page, (await itemsDone(page)) + 100);
    await Promise.all([page.waitForEvent('crash'), page.goto('chrome://kill').catch(() => undefined)]);
    await page.close();
    page = await context.newPage();
    await page.goto(publicApp.url);
  }
  await expect(page.getByRole('alert')).toContainText('crashed twice');
  await expect(button(page, 'Resume')).toBeEnabled();
});

test('killed in each way, a run ends as an unbroken one @slow', ({ context, publicApp }) =>
  survivesKills(3, { context, publicApp }));
test('killed at 20 random points, likewise @slow', ({ context, publicApp }) =>
  survivesKills(20, { context, publicApp }));

test('a run outlives its engine and its probes, whether they throw or just end @slow', async ({ page, app }) => {
  const experiment = tinyExperiment({ lengths: [1, 2, 3], perCell: 50 });
  await page.goto(linkTo(app.url, experiment));
  const throws = () =>
    void setTimeout(() => {
      throw new Error('Out of luck');
    });
  const ends = () => void setTimeout(() => self.close());
  for (const [name, fault] of [
    ['engine', throws],
    ['probes', ends],
    ['engine', ends],
  ]) {
    await untilPast(page, await itemsDone(page));
    const isNamed = (worker) => worker.url().includes(`/${name}.worker`);
    await Promise.all([page.waitForEvent('worker', isNamed), page.workers().findLast(isNamed).evaluate(fault)]);
  }
  await expect(progress(page)).toContainText('Done 1,050 of 1,050 items');
  await expect(page.getByRole('alert')).toHaveCount(0);
  const outlived = findings(await runOnShow(page));
  expect(outlived).toEqual(await unbroken(page, experiment));
  page.takeErrors('Out of luck');
});

test('a run outlives its GPU device @slow', async ({ page, appWithFolder }) => {
  await patchEngineWorker(page, () => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      return (self.device = await requestDevice.call(this, descriptor));
    };
  });
  const grid = {
    types: [2],
    lengths: [1],
    perCell: 1,
    extra: 2,
    instructions: '',
    baseSize: 0,
    answerMode: 'free',
    maxTokens: 2,
  };
  const experiment = { ...presetExperiment(), ...grid, model: 'qwen2', bits: 32, backend: 'webgpu' };
  await page.goto(linkTo(appWithFolder.url, experiment));
  await button(page, 'Run').click();
  await untilPast(page, 0);
  const reloaded = page.waitForEvent('worker', (worker) => worker.url().includes('/engine.worker'));
  await page
    .workers()
    .find((worker) => worker.url().includes('/engine.worker'))
    .evaluate(() => self.device.destroy());
  await reloaded;
  await expect(progress(page)).toContainText('Done 3 of 3 items');
  const answers = ({ results }) => results.map(({ id, response }) => [id, response]);
  const outlived = await runOnShow(page);
  expect(outlived.model.backend.name).toBe('webgpu');
  expect(answers(outlived)).toEqual(answers(await unbroken(page, { ...experiment, backend: 'wasm' })));
});

test('two tabs cannot write one run', async ({ page, app, context }) => {
  await page.goto(linkTo(app.url, tinyExperiment({ perCell: 15 })));
  await untilPast(page, 0);
  await button(page, 'Pause').click();
  const other = await context.newPage();
  await other.goto(`${app.url}#/runs`);
  await expect(other.getByRole('region', { name: 'Runs' })).toContainText('under way');
  other.once('dialog', (dialog) => dialog.accept());
  await other.getByRole('button', { name: /^Delete/ }).click();
  await expect(other.getByRole('alert')).toContainText('It is under way');
  await other.getByRole('button', { name: /^Open/ }).click();
  await button(other, 'Resume').click();
  await expect(other.getByRole('alert')).toContainText('under way in another tab');

  const atPause = await itemsDone(page);
  await button(page, 'Resume').click();
  await untilPast(page, atPause);
  await button(page, 'Stop').click();
  const locks = () => other.evaluate(async () => (await navigator.locks.query()).held.map(({ name }) => name).join());
  await expect.poll(locks).not.toContain('lengthwise-run ');
  await button(other, 'Resume').click();
  await expect(other.getByRole('alert')).toContainText('Another tab has added to this run');
  await button(other, 'Resume').click();
  await expect(progress(other)).toContainText('Done 810 of 810 items');
  await expect.poll(async () => (await storedIds(other)).length).toBe(810);
  expect(new Set(await storedIds(other)).size).toBe(810);
});

test('a full disk pauses the run, which exports whole and goes on once there is room', async ({ page, app }) => {
  const devtools = await page.context().newCDPSession(page);
  const limit = (quotaSize) =>
    devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(app.url).origin, quotaSize });
  await limit(300_000);
  await page.goto(linkTo(app.url, tinyExperiment({ perCell: 10 })));
  await expect(page.getByRole('alert')).toContainText('storage is full, so the run is paused');
  const { file, activations } = readSavedRun(readFileSync(await downloadBy(page, 'Export the run')));
  expect([file.results.length, activations.length]).toEqual(new Array(2).fill(await itemsDone(page)));
  expect((await storedIds(page)).length).toBeLessThan(file.results.length);

  await button(page, 'Resume').click();
  await expect(progress(page)).toContainText('Paused');
  await limit(1e9);
  // The write that the first click began may find the room, and the button is then Pause.
  await expect(async () => {
    await page.evaluate(() =>
      [...document.querySelectorAll('button')].find(({ innerText }) => innerText === 'Resume')?.click(),
    );
    await expect(progress(page)).toContainText('Done 540 of 540 items', { timeout: 1000 });
  }).toPass();
  await expect.poll(async () => (await storedIds(page)).length).toBe(540);
});

test('the lab goes on after a reload, and its run opens again with every probe @slow', async ({ page, publicApp }) => {
  await page.goto(`${publicApp.url}#/probes`);
  await untilPast(page, 0);
  await button(page, 'Stop').click();
  await page.getByRole('spinbutton', { name: 'Items' }).fill('250');
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText(/[1-9]\d* of 250 items/);
  await page.reload();
  await expect(progress(page)).toContainText('Done 250 of 250 items');
  const save = async () => JSON.parse(readFileSync(await downloadBy(page, 'Save results'), 'utf8'));
  const resumed = await save();
  expect(resumed.results).toHaveLength(250);

  await page.reload();
  await expect(progress(page)).toContainText('Done 250 of 250 items');
  expect(page.workers().filter((worker) => worker.url().includes('engine'))).toEqual([]);
  expect((await save()).transfer).toEqual(resumed.transfer);
});

test('a run in version 1 of the database opens, resumes and is deleted', async ({ page, app }) => {
  await page.goto(`${app.url}settings.json`);
  const stored = readFixture('formats/runs-database-v1.json');
  await page.evaluate(async ({ name, version, stores }) => {
    const request = indexedDB.open(name, version);
    const revived = (_, value) => (value?.typed ? new globalThis[value.typed](value.values) : value);
    request.onupgradeneeded = () => {
      for (const [store, { keyPath, records }] of Object.entries(stores)) {
        const created = request.result.createObjectStore(store, { keyPath });
        for (const [key, value] of JSON.parse(JSON.stringify(records), revived))
          created.add(value, keyPath ? undefined : key);
      }
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
  }, stored);
  await page.goto(`${app.url}#/runs`);
  await expect(page.getByRole('region', { name: 'Your tasks' })).toContainText('1 item of premise selection');
  await page.getByRole('button', { name: /^Open Probe lab/ }).click();
  await expect(progress(page)).toContainText('Done 1 of 1 item');
  await goTo(page, 'Saved');
  await page.getByRole('button', { name: /^Open Baseline/ }).click();
  await expect(progress(page)).toContainText('Done 2 of 2 items');
  await button(page, 'Sharpen').click();
  await expect(progress(page)).toContainText('Done 10 of 10 items');
  const sharpened = await runOnShow(page);
  expect(sharpened.results).toMatchObject(
    (await unbroken(page, sharpened.experiment)).results.map(({ id, response }) => ({ id, response })),
  );

  await goTo(page, 'Saved');
  page.on('dialog', (dialog) => dialog.accept());
  const deleters = page.getByRole('button', { name: /^Delete (Baseline|Probe lab)/ });
  for (const left of [3, 2, 1]) {
    await expect(deleters).toHaveCount(left);
    await deleters.first().click();
  }
  await expect(page.getByRole('region', { name: 'Runs' })).toContainText('No runs yet');
  expect(await storedIds(page)).toEqual([]);
});
