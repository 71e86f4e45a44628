import { readdirSync } from 'node:fs';
import { serveApp } from '../src/cli/server';
import { DEFAULT_HUB } from '../src/model/sources/hub';
import { benchModel } from './model';
import { launch } from './tabs';

/** Takes each lesson in a new tab, on its built-in models or on a pretrained one, and prints its time and readings. */
export async function measureLessons([model, ...wanted]: (string | undefined)[]): Promise<void> {
  const folder = model === undefined ? undefined : await benchModel(model);
  const server = await serveApp({ appDirectory: 'dist/app', port: 0, hub: DEFAULT_HUB, folder });
  const browser = await launch();
  const names = readdirSync('lessons').map((file) => file.replace(/^\d+-|\.json$/g, ''));
  for (const name of names.filter((own) => wanted.length === 0 || wanted.includes(own))) {
    const page = await browser.newPage();
    await page.goto(`${server.url}#/lessons/${name}`);
    await page
      .getByRole('radiogroup', { name: 'Model', exact: true })
      .getByRole('radio')
      .nth(folder ? 1 : 0)
      .check();
    const questions = page.getByRole('region', { name: /\?$/ });
    for (const question of await questions.all()) await question.getByRole('radio').first().check();
    const start = performance.now();
    await page.getByRole('button', { name: 'Run', exact: true }).click();
    await page.getByRole('button', { name: 'Start over' }).or(page.getByRole('alert')).waitFor({ timeout: 0 });
    const seconds = Math.round((performance.now() - start) / 1000);
    const readings = await questions.getByRole('status').or(page.getByRole('alert')).allInnerTexts();
    console.log(JSON.stringify({ name, seconds, readings }));
    await page.close();
  }
  await browser.close();
  server.close();
}
