import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { modelFolder } from '../src/cli/model-folder';
import { serveApp } from '../src/cli/server';
import {
  APP_DIRECTORY,
  button,
  downloadBy,
  drawn,
  goTo,
  heatmap,
  items,
  modelList,
  progress,
  test,
} from './support/app';
import { fixture } from './support/fixtures';
import { saved } from './support/scratch';
import { mockQuestionHosts } from './support/mock-question-hosts';

const figure = (page, name) => page.getByRole('figure', { name, exact: true });
const tab = (page, name) => page.getByRole('navigation', { name: 'Figures' }).getByRole('link', { name }).click();
const choose = (page, name, label) => page.getByRole('combobox', { name, exact: true }).selectOption({ label });
const fitted = (page) => expect(page.locator('[aria-busy]')).toHaveAttribute('aria-busy', 'false');
const count = (plot, trace) => expect.poll(async () => (await drawn(plot, trace)).length);

/** The middle of a cell of a matrix. */
async function clickCell(page, plot, row, column) {
  const [rows, columns] = await plot.evaluate(({ data: [{ x, y }] }) => [y.length, x.length]);
  const { x, y, width, height } = await plot.locator('.area').boundingBox();
  await page.mouse.click(x + (width * (column + 0.5)) / columns, y + (height * (row + 0.5)) / rows);
}

test('the lab opens on a live run of the tiny model, which fills all five figures', async ({ page, publicApp }) => {
  await page.goto(`${publicApp.url}#/probes`);
  await expect(progress(page)).toContainText('Done 600 of 600');
  const took = await progress(page).locator('.state').innerText();
  const matrix = figure(page, 'Transfer matrix');
  await fitted(page);
  await count(matrix, 'values').toBe(49);
  await expect(matrix).toContainText(/(\d\.\d\d\d?\.\d\d to \d?\.\d\d){49}/);
  await expect(matrix).toContainText('No probe is better than knowing the length and type');
  await page.getByRole('radio', { name: 'Gain over confidence' }).check();
  await expect(matrix).toContainText('minus the confidence baseline');
  await expect.poll(async () => Math.max(...(await drawn(matrix, 'values')))).toBeLessThan(0.5);
  // It is always right at short lengths, and never at the longest.
  await choose(page, 'Across', 'Lengths');
  await expect(matrix).toContainText(/too few.?right/);
  await expect(items(page).getByRole('listitem').first()).toContainText(
    /Its answer.*\d+%.*Says (right|wrong).*likely right, at layer \d/s,
  );

  await tab(page, 'Layers and positions');
  const map = figure(page, 'Probe score by layer and position');
  await count(map, 'values').toBe(30);
  await clickCell(page, map, 0, 2);
  const curve = figure(page, 'Probe score by layer');
  await expect(curve).toContainText('Last prompt token');
  await expect.poll(() => drawn(curve, 'Probe')).toEqual((await drawn(map, 'values')).slice(0, 5));
  await expect(curve).toContainText('Surface baseline');
  await choose(page, 'Site', 'MLP output');
  await choose(page, 'Target', 'Length');
  await count(map, 'values').toBe(24);

  await tab(page, 'Pathways');
  await count(figure(page, 'Pathways by layer'), 'Premise selection, A-anchored').toBe(4);
  await page.getByLabel('Saved results').setInputFiles(fixture('formats/lab-v1.json'));
  await expect(button(page, 'Remove tiny')).toBeVisible();
  await expect
    .poll(() => figure(page, 'Pathways by layer').evaluate(({ data }) => data.some(({ xaxis }) => xaxis === 'x2')))
    .toBe(true);

  await items(page)
    .getByRole('button', { name: /Logit lens of item/ })
    .nth(1)
    .click();
  await expect(page).toHaveURL(/#\/probes\/lens$/);
  await count(figure(page, 'Logit lens of one item'), 'Rank').toBe(5);
  await count(figure(page, 'Logit lens by length'), '0').toBe(5);

  await tab(page, 'Accuracy');
  await count(heatmap(page), 'accuracy').toBe(54);
  await clickCell(page, heatmap(page), 1, 7);
  await expect(items(page).getByRole('heading')).toContainText('Follow a chain, 7: 0 of');
  expect(await progress(page).locator('.state').innerText()).toBe(took);

  const saved = JSON.parse(readFileSync(await downloadBy(page, 'Save results'), 'utf8'));
  expect([saved.format, saved.results.length, saved.pathways.site, saved.map.length]).toEqual([
    'lengthwise-lab',
    600,
    'mlp',
    6,
  ]);
});

test('a user’s file is previewed, remapped and run, and its text stays text', async ({ page, appWithFolder }) => {
  await page.goto(`${appWithFolder.url}#/probes/accuracy`);
  await expect(page.getByText('600 items, whose activations take up to 7 MB')).toBeVisible();
  const rows = Array.from({ length: 12 }, (_, n) => `${n};Is <b>it</b> ${n}?;x;00${n};<i>Kind</i> ${n % 2};${n % 3}`);
  const text = [
    'My quiz',
    '',
    'No;Question;Answer;Code;Type;Length',
    ...rows,
    '13;Blank?;x;;A;1',
    `14;${'long '.repeat(3000)}?;x;y;A;1`,
  ].join('\r\n');
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['PK\x03\x04'], 'book.xlsx'));
    transfer.items.add(new File([content], '<u>quiz.csv'));
    return transfer;
  }, text);
  await page.dispatchEvent('main', 'drop', { dataTransfer });

  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('alert')).toContainText('Cannot read book.xlsx: It cannot be read as a workbook');
  await button(page, 'Cancel').click();
  await expect(button(page, 'Add 14 questions')).toBeEnabled();
  await choose(page, 'Role of Answer', 'Not used');
  await expect(dialog.getByRole('alert')).toContainText('is set as the answers');
  await choose(page, 'Role of Code', 'Answers');
  await expect(dialog).toContainText(/Question: Is <b>it<\/b> 0\?\sShort answer: Right with 000/);
  await expect(dialog.getByRole('alert')).toContainText('Line 16: It has no answer.');
  await button(page, 'Add 13 questions').click();

  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('Done 12 of 12');
  await expect(page.getByText('Too long for the model, and not asked: 1 question')).toBeVisible();
  await count(heatmap(page), 'accuracy').toBe(6);
  await expect(heatmap(page)).toContainText('<i>Kind</i> 0');
  await expect(heatmap(page)).toContainText('<u>quiz');
  await expect(items(page)).toContainText('Is <b>it</b>');
  await expect(items(page)).toContainText('Needs 8 right and 8 wrong');

  // A set that is deleted does not come back with a run of it.
  await button(page, 'Remove <u>quiz').click();
  await goTo(page, 'Saved');
  await page.reload();
  await page.getByRole('button', { name: /^Open Probe lab/ }).click();
  await expect(page.getByRole('checkbox', { name: '<u>quiz' })).toBeChecked();
  await goTo(page, 'Saved');
  await expect(page.getByRole('region', { name: 'Runs' })).toContainText('Probe lab');
  await expect(page.getByRole('region', { name: 'Your tasks' })).toHaveCount(0);
});

test('the preview shows options as the prompt has them, and its header and encoding can be corrected', async ({
  page,
  appWithFolder,
}) => {
  await page.goto(`${appWithFolder.url}#/probes`);
  const add = (name, buffer) => page.getByLabel('Question files').setInputFiles({ name, mimeType: 'text/csv', buffer });
  const asRead = page.getByRole('region', { name: 'As read' });
  await add('quiz.csv', readFileSync(fixture('questions/layouts/choices-no-header.csv')));
  await expect(asRead).toContainText('France? A. Oslo B. Paris C. Lima D. Cairo Short answer: Right with BParis');
  await button(page, 'Add 3 questions').click();

  await add('towns.csv', Buffer.from('Town of Tuwim,\xa3\xf3d\x9f\nCapital,Warszawa', 'latin1'));
  await expect(button(page, 'Add 1 question')).toBeEnabled();
  await choose(page, 'Header', 'None');
  await choose(page, 'Encoding', 'Central European');
  await expect(asRead).toContainText('Town of Tuwim Short answer: Right with Łódź');
  await expect(button(page, 'Add 2 questions')).toBeEnabled();
});

test('public sets load on a click and never before, and a failure is named @slow', async ({ page }) => {
  const mock = await mockQuestionHosts(30);
  const folder = modelFolder(fixture('models/qwen2'));
  const app = await serveApp({ appDirectory: APP_DIRECTORY, port: 0, hub: '', questionHosts: mock.hosts, folder });
  await page.goto(`${app.url}#/probes`);
  await page.getByText('Public sets').click();
  await expect(page.getByRole('listitem').filter({ hasText: 'PopQA' })).toContainText(
    'Mallen et al., 2023. Licence: MIT',
  );
  expect(mock.requests).toEqual([]);

  mock.faults = ['silent'];
  await page.getByRole('checkbox', { name: 'IMDB' }).click();
  await expect.poll(() => mock.faults).toEqual([]);
  await button(page, 'Cancel').click();
  await expect(page.getByRole('checkbox', { name: 'IMDB' })).not.toBeChecked();
  await expect(page.getByRole('alert').filter({ hasText: 'IMDB' })).toHaveCount(0);

  mock.faults = [{ status: 404 }];
  await page.getByRole('checkbox', { name: 'IMDB' }).click();
  await expect(page.getByRole('alert')).toContainText('answered 404');
  await expect(page.getByRole('checkbox', { name: 'IMDB' })).not.toBeChecked();
  await button(page, 'Orgad et al.’s 10').click();
  await expect(page.getByText('Public sets (10 chosen)')).toBeVisible();
  await page.getByLabel('Questions per set').fill('4');
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('Done 25 of 25');
  await count(figure(page, 'Transfer matrix'), 'waiting').toBe(100);
  await expect(figure(page, 'Transfer matrix')).toContainText(/too few.?right/);
  app.close();
  mock.close();
});

test('a lab run pauses, holds the model meanwhile, and leaves its panel for the next model @slow', async ({
  page,
  app,
}) => {
  await page.goto(`${app.url}#/probes/pathways`);
  await page.getByRole('spinbutton', { name: 'Items' }).fill('5000');
  await button(page, 'Run').click();
  await count(figure(page, 'Pathways by layer'), 'Premise selection, A-anchored').toBe(4);
  await expect(progress(page)).toContainText('Running');
  await button(page, 'Pause').click();
  await page.getByRole('link', { name: 'Run', exact: true }).click();
  await expect(button(page, 'In use by Probes')).toBeDisabled();
  await page.goBack();
  await button(page, 'Stop').click();

  await modelList(page).selectOption('tiny-sequence');
  await page.getByRole('spinbutton', { name: 'Items' }).fill('100');
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('Done 100 of 100');
  await expect(figure(page, 'Pathways by layer')).toContainText(/tiny.*tiny-sequence/);
  await expect(button(page, 'Remove tiny')).toBeVisible();
});

test('a lab file that is given as questions opens as results, and an unticked file outlives a reload @slow', async ({
  page,
  publicApp,
}) => {
  await page.goto(`${publicApp.url}#/probes`);
  await button(page, 'Choose Qwen-2.5 and question sets').click();
  await page.getByLabel('Question files').setInputFiles(saved('mine.csv', 'question,answer\nWho?,Ann\nWhere?,Home\n'));
  await page.getByRole('dialog').getByRole('button', { name: /^Add/ }).click();
  await page.getByRole('checkbox', { name: 'mine' }).uncheck();
  await page.reload();
  await expect(page.getByRole('checkbox', { name: 'mine' })).not.toBeChecked();
  await page.getByLabel('Question files').setInputFiles(fixture('formats/lab-v1.json'));
  await expect(progress(page)).toContainText('It came from a lab file');
});
