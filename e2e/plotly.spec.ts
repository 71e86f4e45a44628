import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { plotlyFigure } from '../src/figures/theme';
import { APP_DIRECTORY, button, downloadFigure, heatmap, linkTo, progress, test, tinyExperiment } from './support/app';
import { ROOT } from './support/fixtures';
import { GALLERY } from './support/gallery';

const CANVAS = { width: 900, height: 600, isUnfolded: true };
const figures = (isDark) =>
  GALLERY.map(([draw, ...given]) => ({
    name: draw.name,
    ...plotlyFigure(draw(...given, { ...CANVAS, isDark }), isDark),
  }));

test('Plotly.validate accepts every figure, in both themes', async ({ page }) => {
  const folder = join(ROOT, 'src/figures');
  const sources = readdirSync(folder).flatMap((file) =>
    file.endsWith('.ts') ? readFileSync(join(folder, file), 'utf8') : [],
  );
  const drawers = sources.join().matchAll(/export function (\w+)\((?:(?!export|\n}\n)[^])*?: Canvas,?\s*\): Figure /g);
  // The others are all drawn through it.
  const names = ['matrixFigure', ...GALLERY.map(([{ name }]) => name)];
  expect(Array.from(drawers, ([, name]) => name).sort()).toEqual(names.sort());

  await page.addScriptTag({ path: join(ROOT, 'node_modules/plotly.js-cartesian-dist-min/plotly-cartesian.min.js') });
  const faultsOf = (all) =>
    page.evaluate(
      (text) =>
        JSON.parse(text).flatMap(({ name, data, layout }) =>
          (window.Plotly.validate(data, layout) ?? []).map(({ msg }) => `${name}: ${msg}`),
        ),
      JSON.stringify(all),
    );
  expect(await faultsOf([...figures(false), ...figures(true)])).toEqual([]);
  expect(await faultsOf([{ data: [{ type: 'scatter', y: [1], mode: 'box' }], layout: {} }])).toHaveLength(1);
});

test('Python’s plotly.io opens every figure', () => {
  const python = (code, input) => spawnSync(process.env.PYTHON ?? 'python3', ['-c', code], { input, encoding: 'utf8' });
  test.skip(python('import plotly').status !== 0, 'It needs a Python with plotly.');
  const lines = figures(false).map(({ data, layout }) => JSON.stringify({ data, layout }));
  const { stdout, stderr } = python(
    'import sys, plotly.io\nprint(len([plotly.io.from_json(line) for line in sys.stdin]))',
    lines.join('\n'),
  );
  expect([stdout.trim(), stderr]).toEqual([String(GALLERY.length), '']);
});

test('a figure opens large, stays live, keeps its zoom, and exports', async ({ page, app }) => {
  const fetched = [];
  page.on('request', (request) => fetched.push(request.url()));
  await page.goto(linkTo(app.url, tinyExperiment({ perCell: 2000 })));
  await expect(heatmap(page)).toContainText('100');
  const isPlotly = (url) => /LargeFigure.*js$/.test(url);
  const { always } = JSON.parse(readFileSync(join(APP_DIRECTORY, 'files.json'), 'utf8'));
  expect([...fetched, ...always].filter(isPlotly)).toEqual([]);
  await button(page, 'Open large: Accuracy by type and length').click();
  const large = page.getByRole('dialog').getByRole('figure');
  const read = (what) => large.evaluate(what);
  const range = () => read((plot) => plot.layout?.xaxis.range);
  const hover = () => read((plot) => plot.data.find(({ name }) => name === 'hover').hovertext[0][0]);
  await expect.poll(range).toEqual([-0.5, 7.5]);
  expect(fetched.filter(isPlotly)).toHaveLength(1);
  await large.locator('[data-title="Zoom in"]').click();
  await expect.poll(range).toEqual([1.5, 5.5]);
  await expect.poll(hover).not.toBe(await hover());
  expect(await range()).toEqual([1.5, 5.5]);
  await large.locator('.legend .traces').filter({ hasText: 'whole base' }).locator('.legendtoggle').click();
  await expect
    .poll(() => read((plot) => plot.data.flatMap(({ name, visible }) => (visible === 'legendonly' ? name : []))))
    .toEqual(['Rule: whole base']);
  await large.locator('[data-title="Reset axes"]').click();
  await expect.poll(range).toEqual([-0.5, 7.5]);
  await button(page, 'Close').click();

  await button(page, 'Stop').click();
  await expect(progress(page)).toContainText('Stopped');
  const { data, layout } = JSON.parse(
    readFileSync(await downloadFigure(page, 'Accuracy by type and length', 'Plotly JSON'), 'utf8'),
  );
  expect(data.find(({ name }) => name === 'accuracy').z).toHaveLength(7);
  expect([layout.template.layout.paper_bgcolor, layout.meta]).toEqual([
    '#ffffff',
    expect.stringContaining('tiny · unquantized'),
  ]);
});
