import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { serveApp } from '../src/cli/server';
import type { labFileOf } from '../src/formats/lab-file';
import { DEFAULT_HUB } from '../src/model/sources/hub';
import type { Figure } from '../src/ui/figures/figure';
import { transferFigure } from '../src/ui/figures/transfer';
import { pathwaysFigure } from '../src/ui/lab/figures/pathways';
import { withPage } from './page';

/** More lines than this are hard to follow on paper. */
const PATHWAY_SETS = 4;

/** Draws the first saved lab file's matrix, and every file's pathways, with the page's own figures. */
export async function drawLabFigures([folder, ...paths]: string[]): Promise<void> {
  if (paths.length === 0) throw new Error('Give a folder for the pictures, and then one or more lab files.');
  const files = paths.map((path) => JSON.parse(readFileSync(path, 'utf8')) as ReturnType<typeof labFileOf>);
  const [{ focus, transfer, pathways }] = files;
  if (!transfer) throw new Error(`${paths[0]} has no transfer matrix.`);
  const axis = { title: focus.axis, names: transfer.parts.map(({ name }) => name) };
  const panels = files.map((file) => ({ ...file.pathways, sets: file.pathways.sets.slice(0, PATHWAY_SETS) }));
  const figures: Record<string, Figure> = {
    transfer: transferFigure({ title: pathways.model, focus, axis, measure: 'auc' }, transfer, {
      width: 1100,
      height: 760,
    }),
    pathways: pathwaysFigure(panels, 'accuracy', { width: 1100, height: 500 }),
  };

  // The page brings the typeface.
  const server = await serveApp({ appDirectory: 'dist/app', port: 0, hub: DEFAULT_HUB, idle: true });
  await withPage(server.url, async (page) => {
    // The page's content security policy would refuse a script tag.
    await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('plotly.js-cartesian-dist-min'), 'utf8'));
    for (const [name, figure] of Object.entries(figures)) {
      await page.evaluate(async (json) => {
        const { data, layout } = JSON.parse(json) as Figure;
        const element = document.createElement('div');
        element.style.cssText = 'width: fit-content; padding: 12px; background: white';
        document.body.replaceChildren(element);
        await document.fonts.load('12px Inter');
        const plotly = (window as unknown as { Plotly: typeof import('plotly.js') }).Plotly;
        await plotly.newPlot(element.appendChild(document.createElement('div')), data, layout, { staticPlot: true });
      }, JSON.stringify(figure));
      writeFileSync(join(folder, `${name}.png`), await page.locator('body > div').first().screenshot());
    }
  }).finally(() => server.close());
}
