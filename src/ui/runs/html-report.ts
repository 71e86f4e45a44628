import { answeredIn, type RunFile } from '../../formats/run-file';
import { describeRun } from '../../runs/grid/describe';
import { breakingLengths } from '../../runs/grid/tally';
import { groupBy } from '../../stats/series';
import { cellKey } from '../../tasks/grid';
import { TASKS } from '../../tasks/registry';
import { curveFigure } from '../figures/curves';
import { specTitle, type Figure } from '../figures/figure';
import { heatmapFigure } from '../figures/heatmap';
import { imageOf } from '../figures/painter';
import { tablesOf, type Table } from '../figures/table';
import { breakingLengthText } from '../results/breaking-length-text';
import { provenanceOf } from './provenance';

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const STYLE = `
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 Inter, system-ui, sans-serif; color: #1b1f2a; background: #fff }
h2 { margin-top: 2.2rem; font-size: 1.15rem } img { max-width: 100% } summary { color: #3553d4; cursor: pointer }
table { margin: 0.8rem 0; border-collapse: collapse; font-variant-numeric: tabular-nums } caption { color: #5d6575; text-align: left }
th, td { padding: 0.25rem 1rem 0.25rem 0; border-bottom: 1px solid #e1e4ea; text-align: left; vertical-align: top; white-space: pre-wrap }`;

/** Built as nodes, so that no text can become markup. */
function node(tag: string, attributes: Record<string, string>, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function table({ caption, columns, rows }: Table): HTMLElement {
  const row = (tag: string, cells: string[]) => node('tr', {}, ...cells.map((cell) => node(tag, {}, cell)));
  return node('table', {}, node('caption', {}, caption), row('th', columns), ...rows.map((cells) => row('td', cells)));
}

async function figure(label: string, drawn: Figure): Promise<HTMLElement[]> {
  const tables = node('details', {}, node('summary', {}, 'As a table'), ...tablesOf(drawn).map(table));
  return [node('img', { alt: label, src: await imageOf(drawn, 'svg') }), tables];
}

/** One file with no script, which opens anywhere. */
export async function htmlReport(file: RunFile): Promise<Blob> {
  const { spec, answersBySeed } = answeredIn(file);
  const task = TASKS[file.experiment.task];
  const { title, detail } = describeRun(answeredIn(file));
  const heading = (text: string) => node('h2', {}, text);
  const body = [node('h1', {}, title), node('p', {}, detail), heading('Where does it fail?')];
  body.push(
    ...(await figure(
      'Accuracy by type and length',
      heatmapFigure({ spec }, answersBySeed, { width: 900, height: 560 }),
    )),
  );

  const breaks = breakingLengths(file.experiment.task, answersBySeed).map((own) => [
    task.types[own.type - 1].name,
    breakingLengthText(own),
  ]);
  body.push(
    heading('At what length does it break?'),
    table({ caption: '', columns: ['Type', 'Length, with its 95% interval'], rows: breaks }),
  );

  if (file.curves.length > 0) body.push(heading('Does a probe beat its baseline?'));
  for (const curve of file.curves) {
    const drawn = curveFigure(specTitle(spec), curve.target, file.model.layers, [curve], {
      width: 720,
      height: 440,
    });
    body.push(
      ...(curve.missing
        ? [node('p', {}, `No probe for ${curve.target}. ${curve.missing}`)]
        : await figure(`Probe for ${curve.target}`, drawn)),
    );
  }

  const firsts = [...groupBy(file.results, cellKey).values()]
    .map(([first]) => first)
    .sort((a, b) => a.type - b.type || a.length - b.length);
  const rows = firsts.map((result) => [
    `${result.type}, ${result.length}`,
    task.question(result),
    task.gold(result),
    result.response,
    result.correct ? 'Right' : 'Wrong',
  ]);
  const items = table({ caption: '', columns: ['Type, length', 'Question', 'Gold', 'Response', 'Verdict'], rows });
  if (rows.length > 0)
    body.push(heading('Items'), node('details', {}, node('summary', {}, 'The first of each cell'), items));

  const settings = Object.entries(file.experiment).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  body.push(
    heading('Provenance'),
    table({ caption: '', columns: [], rows: provenanceOf(file) }),
    node('details', {}, node('summary', {}, 'Every setting'), table({ caption: '', columns: [], rows: settings })),
  );
  const head = [
    node('meta', { charset: 'utf-8' }),
    node('meta', { 'http-equiv': 'Content-Security-Policy', content: POLICY }),
    node('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    node('title', {}, title),
    node('style', {}, STYLE),
  ];
  const page = node('html', { lang: 'en' }, node('head', {}, ...head), node('body', {}, ...body));
  return new Blob([`<!doctype html>\n${page.outerHTML}`], { type: 'text/html' });
}
