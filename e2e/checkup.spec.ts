import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { button, downloadBy, goTo, modelList, progress, test } from './support/app';
import { fixture } from './support/fixtures';
import { saved } from './support/scratch';

test('a checkup outlives a reload, is saved as one page that opens again, and is compared', async ({
  page,
  publicApp,
}) => {
  await page.goto(`${publicApp.url}#/run/checkup`);
  await modelList(page).selectOption('tiny-addition-rope');
  await button(page, 'Check this model').click();
  const rows = page.getByRole('region', { name: 'Checkup' });
  await expect(rows).toContainText('Fails at length');
  await page.reload();
  await expect(progress(page)).toContainText('Done');
  await expect(rows).toContainText(/Addition.*Breaks at length 5\.\d/s);

  const html = saved('mine.html', readFileSync(await downloadBy(page, 'Save as HTML')));
  await goTo(page, 'Saved');
  await page.getByLabel('Files to import').setInputFiles([html, fixture('formats/checkup-v1.json')]);
  await page.getByRole('checkbox', { name: /Compare Checkup · tiny-addition-coupled/ }).check();
  await page
    .getByRole('checkbox', { name: /Compare Checkup · tiny-addition-rope/ })
    .first()
    .check();
  await button(page, 'Compare').click();
  await expect(rows).toContainText(/A Holds as far as tested.*B Breaks at length 5.*B is worse/s);
  await page.goto(`file://${html}`);
  await expect(page.getByRole('img', { name: 'Addition: accuracy by length' })).toBeVisible();
});
