import { expect } from '@playwright/test';
import { fixture } from './support/fixtures';
import { button, curves, drawn, heatmap, linkTo, progress, runOnShow, test, tinyExperiment } from './support/app';

const tryIt = (page) => page.getByRole('region', { name: 'Try it' });
const example = (page, name) => page.getByRole('navigation', { name: 'Examples' }).getByRole('link', { name });
const lit = (page) => heatmap(page).locator('rect[stroke="#ff2d55"]').getAttribute('x');

test('a visitor drags and types, in examples that Back and a reload return to', async ({ page, publicApp }) => {
  await page.goto(publicApp.url);
  await expect(tryIt(page)).toContainText('✓ Right');
  const before = await lit(page);
  await page.getByRole('slider').press('End');
  await expect(tryIt(page)).toContainText(/Length 7.*✗ Wrong.*Right answer/s);
  await expect.poll(() => lit(page)).not.toBe(before);

  await example(page, 'Addition').click();
  await page.getByLabel('Sum').fill('1,234,567 + 89');
  await expect(tryIt(page)).toContainText(/Usual positions\s*✗ Wrong.*by column\s*✓ Right 1234656/s);
  await page.getByText('What the model reads').click();
  await expect(tryIt(page)).toContainText('add reversed: 7654321 + 9800000; answer:');
  const fixed = page.getByRole('figure', { name: 'Accuracy of: Positions by column' });
  await expect.poll(async () => (await drawn(fixed, 'accuracy')).filter((percent) => percent > 70).length).toBe(39);

  await example(page, 'Three cups').click();
  await page.getByLabel('Swap').fill('1-2 <b>');
  await expect(tryIt(page)).toContainText(/Recurrence\s*✓ Right Cup 2/);
  await page.getByLabel('Swap').fill('1-2 4');
  await expect(tryIt(page)).toContainText('Write pairs of different cups');

  await page.goBack();
  await page.reload();
  await expect(page.getByLabel('Sum')).toHaveValue('1,234,567 + 89');
  await page.getByText('What the model reads').click();
  await button(page, 'Look inside the model').click();
  const answer = page.getByRole('region', { name: 'The answer' });
  await expect(answer).toContainText(/✗ Wrong.*Right answer\s*1234656/s);
  await page.getByRole('combobox', { name: 'Length' }).selectOption('3');
  await expect(answer).toContainText('✓ Right');
  await answer.getByRole('button', { name: 'Layer 1, MLP' }).click();
  await expect(answer).toContainText(/As it is\s*✓ Right.*Changed\s*✗ Wrong/s);
  await expect(page.getByRole('figure', { name: 'Probe verdict' })).toBeVisible();
  await button(page, 'Back to what you typed').click();
  await expect(page.getByLabel('Sum')).toHaveValue('1,234,567 + 89');
});

test('a pretrained model answers a typed problem once its run has ended', async ({ page, appWithFolder }) => {
  await page.goto(appWithFolder.url);
  await page.getByText('Grid and items').click();
  await page.getByLabel('Items per cell').fill('1');
  await button(page, 'Run').click();
  await expect(button(page, 'Ask it')).toBeVisible();
  await page.getByLabel('Given').fill('all cats are pets, all pets are loved');
  await page.getByLabel('Prove').fill('all cats are loved');
  await expect(tryIt(page)).toContainText(/qwen2\s*(✓ Right|✗ Wrong) all/);
  await button(page, 'Copy link').click();
  await expect(progress(page)).not.toContainText('does not carry');
});

test('a trained model takes any of its lengths, and they change none of its prompts', async ({ page, app }) => {
  await page.goto(linkTo(app.url, tinyExperiment({ types: [2], perCell: 1 }, 'tiny-mind')));
  await expect(progress(page)).toContainText('Done 7 of 7');
  const prompts = async () =>
    (await runOnShow(page)).results
      .filter(({ length }) => length >= 5)
      .map(({ prompt }) => prompt)
      .sort();
  const whole = await prompts();
  await page.getByText('Grid and items').click();
  await page.getByLabel('Shortest length').fill('5');
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('Done 3 of 3');
  expect(await prompts()).toEqual(whole);
});

test('each slide of the tour fits the screen, with a legend in large type', async ({ page, app }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await page.goto(`${app.url}#/lessons/tour`);
  for (const place of [1, 2, 3, 4, 5, 6]) {
    const slide = page.getByRole('group', { name: `Slide ${place} of 6` });
    await expect(slide).toContainText(place === 3 ? '✓ Right' : '%');
    await expect(slide).toBeInViewport({ ratio: 1 });
    if (place === 2) expect((await slide.getByText('Trained on long proofs').boundingBox()).height).toBeGreaterThan(30);
    await page.keyboard.press('PageDown');
  }
  await expect(page.getByLabel('Sum')).toBeVisible();
  await expect(button(page, 'Presenter mode')).toHaveAttribute('aria-pressed', 'false');
});

test('an embed keeps its probe, and a sender is told what a link lacks', async ({ page, app }) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(linkTo(app.url, tinyExperiment({ perCell: 1 })));
  await page.getByLabel('Probe target').selectOption('length');
  await page.getByText('Share and scale out').click();
  await button(page, 'Embed the probe curve').click();
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toContain('<iframe');
  const frame = await copied();
  await page.getByLabel('Checkpoint folder').setInputFiles(fixture('models/qwen2'));
  await expect(page.getByText('The link does not carry qwen2.')).toBeVisible();
  await page.getByText('Grid and items').click();
  await page.getByLabel('Seed', { exact: true }).fill('');
  await page.getByRole('radio', { name: 'Checkup' }).check();
  await expect(button(page, 'Check this model')).toBeEnabled();

  await page.goto(/src="([^"]*)"/.exec(frame)[1]);
  await expect(curves(page)).toContainText('Probe for length');
});
