import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { integers } from '../src/stats/series';
import { button, downloadBy, drawn, goTo, heatmap, modelList, progress, test } from './support/app';
import { fixture, readFixture } from './support/fixtures';
import { saved } from './support/scratch';

const editor = (page) => page.getByRole('dialog', { name: 'Your own task' });
const hasSandbox = (page) => {
  const seen = [];
  page.on('worker', (worker) => seen.push(worker.url()));
  return () => seen.some((url) => url.includes('module.worker'));
};

test('a module is previewed, trained on, run, inspected and probed, and its link asks before it runs @slow', async ({
  page,
  publicApp: app,
  browser,
}) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(`${app.url}#/train`);
  await button(page, 'Add your own task…').click();
  await expect(editor(page)).toContainText(/Running total: 2 types.*Any digits, length 9/s);
  await page.getByLabel('Module').fill('export default {\n  title: nothing,\n}');
  await expect(editor(page).getByRole('alert')).toContainText(/Line \d: ReferenceError: 'nothing' is not defined/);
  await page.getByLabel('Module').fill(readFileSync(fixture('times.js'), 'utf8'));
  await expect(editor(page)).toContainText(/by 7, length 5\s*\d{5} \* 7 → \d+/);
  await button(page, 'Use this task').click();
  await expect(editor(page)).toHaveCount(0);
  await page.getByLabel('Steps', { exact: true }).fill('20');
  await button(page, 'Train').click();
  await expect(progress(page)).toContainText(
    `Saved in this browser, and listed among the models: ${readFileSync(fixture('times.name'), 'utf8').trim()}`,
  );
  await button(page, 'Run this model').click();
  await expect(progress(page)).toContainText('Done 200 of 200');
  await page.reload();
  await expect(heatmap(page)).toContainText(/Multiply.*by 2.*by 7/);
  const run = await downloadBy(page, 'Save run');
  await button(page, 'Copy link').click();
  await expect(button(page, 'Copied')).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await goTo(page, 'Inspect');
  await button(page, 'Ask the model').click();
  await expect(progress(page)).toContainText('Answered');
  await goTo(page, 'Probes');
  await expect(progress(page)).toContainText('Done 600 of 600');

  const other = await (await browser.newContext()).newPage();
  const hasRun = hasSandbox(other);
  await other.goto(`${app.url}#/runs`);
  await other.getByLabel('Files to import').setInputFiles(run);
  await other.getByRole('button', { name: /^Open Multiply/ }).click();
  await expect.poll(async () => (await drawn(heatmap(other), 'accuracy')).length).toBe(10);
  await other.goto(link);
  await expect(editor(other)).toContainText('This code came from a link, and has not run.');
  await expect(other.getByLabel('Module')).toHaveValue(/title: 'Multiply'/);
  await other.getByLabel('Module').pressSequentially('  ', { delay: 400 });
  await button(other, 'Cancel').click();
  await other.reload();
  await button(other, 'Read the link’s code').click();
  await expect(other.getByLabel('Module')).toHaveValue(/title: 'Multiply'/);
  expect(hasRun()).toBe(false);
  await button(other, 'Run this code').click();
  await expect(editor(other)).toContainText('Multiply: 2 types');
  expect(hasRun()).toBe(true);
  await other.context().close();
});

test('a question file becomes the task of a pretrained model, and is kept', async ({ page, appWithFolder }) => {
  const rows = [10, 100].flatMap((length) =>
    integers(1, 3).map((n) => `<i>${n} of ${length}?,${n * length},<b>kind,${length}`),
  );
  await page.goto(appWithFolder.url);
  await button(page, 'Add your own task…').click();
  await page
    .getByLabel('Task file')
    .setInputFiles(saved('mine.csv', ['question,answer,type,length', ...rows].join('\n')));
  await button(page, 'Add 6 questions').click();
  await expect(modelList(page)).toHaveValue('qwen2');
  await page.getByLabel('Ask every question').check();
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('Done 6 of 6');
  await expect(heatmap(page)).toContainText(/mine.*10100.*<b>kind/);
  await goTo(page, 'Saved');
  await page.reload();
  await expect(page.getByRole('region', { name: 'Your tasks' })).toContainText('6 questions, from a question file');
});

async function fillTaskDatabase(page, app, version, stores) {
  await page.goto(`${app.url}icon.svg`);
  await page.evaluate(
    ([version, stores]) =>
      new Promise((onsuccess) =>
        Object.assign(indexedDB.open('lengthwise-tasks', version), {
          onupgradeneeded({ target }) {
            for (const [name, records] of Object.entries(stores)) {
              const store = target.result.createObjectStore(name, { keyPath: 'name' });
              for (const record of records) store.add(record);
            }
          },
          onsuccess,
        }),
      ).then(({ target }) => target.result.close()),
    [version, stores],
  );
}

test('a database of tasks of version 1 opens', async ({ page, app }) => {
  const { version, store, record } = readFixture('formats/tasks-database-v1.json');
  await fillTaskDatabase(page, app, version, { [store]: [record] });
  await page.goto(`${app.url}#/train`);
  await page.getByRole('combobox', { name: 'Task' }).selectOption({ label: 'tw' });
  await expect(button(page, 'Train')).toBeEnabled();
});

test('one of version 2 lists its question sets, for Probes to use', async ({ page, app }) => {
  const { version, stores } = readFixture('formats/tasks-database-v2.json');
  await fillTaskDatabase(page, app, version, stores);
  await page.goto(`${app.url}#/runs`);
  await expect(page.getByRole('region', { name: 'Your tasks' })).toContainText(/capitals.*2 questions/);
  await button(page, 'Use capitals in Probes').click();
  await expect(page.getByRole('checkbox', { name: 'capitals' })).toBeChecked();
});
