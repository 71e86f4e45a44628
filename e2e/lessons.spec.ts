import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { button, downloadBy, goTo, items, linkTo, predict, progress, questions, test } from './support/app';
import { saved } from './support/scratch';
import { fixture, ROOT } from './support/fixtures';

const FILES = readdirSync(join(ROOT, 'lessons'));
const lessonIn = (file) => JSON.parse(readFileSync(join(ROOT, 'lessons', file), 'utf8'));
const readings = (page) => questions(page).getByRole('status');

test('a lesson takes a prediction, runs live, and reads that run', async ({ page, app, hub }) => {
  await page.goto(`${app.url}#/lessons/length`);
  await expect(button(page, 'Predict first')).toBeDisabled();
  await page.getByLabel('From length 3, but before 6').check();
  await button(page, 'Run').click();
  await expect(readings(page)).toContainText(/As you predicted.*Breaks at length [45]\.\d \(/);
  await button(page, 'Open “Lengths 0 to 7”').click();
  await expect(progress(page)).toContainText('Done 648 of 648 items');
  await expect(items(page)).toBeVisible();
  await page.goBack();
  await expect(readings(page)).toContainText('As you predicted');

  const copy = JSON.parse(readFileSync(await downloadBy(page, 'Save lesson'), 'utf8'));
  expect(copy).toMatchObject(lessonIn(FILES[0]));
  await page.getByLabel('Qwen2.5-0.5B-Instruct').check();
  await expect(page.getByText('Downloads 995 MB once')).toBeVisible();
  await expect(button(page, 'Predict first')).toBeDisabled();
  expect(hub.requests).toEqual([]);

  await page.getByLabel('Built in').check();
  await expect(readings(page)).toContainText('As you predicted');
  await button(page, 'Run again, with one more seed').click();
  await button(page, 'Stop').click();
  await expect(button(page, 'Run')).toBeEnabled();
  await expect(readings(page)).toContainText('As you predicted');
});

test('a teacher’s file has its own link, stays text, and is honest on four items', async ({ page, app }) => {
  await page.goto(`${app.url}#/lessons/none`);
  await expect(page.getByRole('alert')).toContainText('None has that name');
  await page.getByLabel('Lesson file').setInputFiles(fixture('formats/lesson-v1.json'));
  await expect(page).toHaveURL(/lessons\?x=1\./);
  await page.reload();
  await expect(page.getByRole('main')).toContainText(/Can it follow a <b>chain<\/b>.*<img src=x>/s);
  await predict(page);
  await button(page, 'Run').click();
  await expect(readings(page)).toContainText(/Inconclusive.*got 4 of 4 items right/);
  await goTo(page, 'Saved');
  await expect(page.getByRole('region', { name: 'Runs' })).toContainText('4 items');
  await goTo(page, 'Lessons');
  await expect(readings(page)).toContainText('Inconclusive');
  await page
    .getByLabel('Lesson file')
    .setInputFiles(saved('bad.json', '{"format": "lengthwise-lesson", "version": 1}'));
  await expect(page.getByRole('alert')).toContainText('Cannot open bad.json: The lesson is damaged at title');
  await expect(readings(page)).toContainText('Inconclusive');
});

test('a lesson runs on a pretrained model, without the question that it cannot answer', async ({
  page,
  appWithFolder,
}) => {
  const lesson = lessonIn('unlisted/positions.json');
  for (const { settings } of lesson.pretrained.runs) Object.assign(settings, { lengths: [5], perCell: 2 });
  await page.goto(linkTo(appWithFolder.url, lesson, 'lessons'));
  await page.getByLabel('qwen2').check();
  await predict(page);
  await button(page, 'Run').click();
  await expect(readings(page)).toHaveText([/“Scratchpad” scored .*“Direct”/]);
});

test('a lesson tunes a pretrained model, and its tuning opens in Train', async ({ page, appWithFolder }) => {
  const lesson = lessonIn('5-tuning.json');
  Object.assign(lesson.pretrained.tuning, { examples: 8, perCell: 1, maxTokens: 4 });
  await page.goto(linkTo(appWithFolder.url, lesson, 'lessons'));
  await predict(page);
  await button(page, 'Run').click();
  await expect(readings(page)).toHaveText([/“Tuned” scored .*“Untuned”/, /On the unseen lengths it scored/]);
  await button(page, 'Open the tuning').click();
  await expect(progress(page)).toContainText('Done 8 of 8 examples');
  await page.goto(`${appWithFolder.url}#/lessons/study-examples`);
  await expect(page.getByRole('heading', { name: 'Do study examples help?' })).toBeVisible();
});
