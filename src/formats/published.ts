import Papa from 'papaparse';
import { presetExperiment, withItemSet } from '../experiments/presets';
import { scoredAnswer } from '../experiments/results';
import { experimentCells, type Experiment } from '../experiments/experiment';
import { groupBy } from '../stats/series';
import { cellKey } from '../tasks/grid';
import { ITEM_LIMITS } from '../tasks/grid-task';
import type { PremiseItem } from '../tasks/premise-selection/generator';
import type { ItemSet } from '../tasks/premise-selection/item-set';
import { renderPrompt } from '../tasks/premise-selection/prompt';
import { premiseSelection } from '../tasks/premise-selection/task';
import { runFileStamp, type RunFile } from './run-file';

const CREDIT = 'From the files of Bertolazzi et al. (CC BY-SA 4.0), and not run here.';
/** The tables do not say it, but every accuracy in them is a whole number of hundredths. */
const ITEMS_A_CELL = 100;
const CELL_COLUMN = /^type[\s_-]*(\d+)[\s_-]*len[\s_-]*(\d+)$/;
const TASK = premiseSelection;

export const isResultTable = (text: string) => /type[ _-]*\d+[ _-]*len[ _-]*\d+/i.test(text.slice(0, 5000));

function publishedRun(experiment: Experiment, device: string, reason: string): RunFile {
  const model = { name: experiment.model, backend: { name: 'published', device, reason } } as const;
  return { ...runFileStamp(), experiment, model, complete: true, seconds: 0, results: [], curves: [] };
}

/** The regime whose tested cells these are. Other cells are taken as they come. */
function gridOf(cells: { type: number; length: number }[]): Experiment {
  const paper = { ...presetExperiment('paper'), layout: 'published' as const, instructions: '', perCell: ITEMS_A_CELL };
  const keys = (some: typeof cells) => some.map(cellKey).sort().join();
  const regimes = (['core', 'short-to-long', 'long-to-short'] as const).map((regime) => ({ ...paper, regime }));
  const distinct = (key: 'type' | 'length') => [...new Set(cells.map((cell) => cell[key]))];
  return (
    regimes.find((regime) => keys(experimentCells(regime)) === keys(cells)) ?? {
      ...paper,
      types: distinct('type'),
      lengths: distinct('length'),
    }
  );
}

function readRows(text: string) {
  const headerAt = text.slice(0, text.search(/type[ _-]*\d+[ _-]*len/i)).lastIndexOf('\n') + 1;
  const firstLine = text.slice(0, headerAt).split('\n').length;
  const body = text.slice(headerAt);
  const delimiter = /[,;\t|](?=[ "]*type[ _-]*\d)/i.exec(body)?.[0];
  const [header, ...lines] = Papa.parse<string[]>(body, { delimiter }).data;
  const names = header.map((name) =>
    name
      .trim()
      .toLowerCase()
      .replace(/[\s-]+/g, '_'),
  );
  if (!names.includes('model')) throw new Error('It has no "model" column.');
  const columns = names.flatMap((name, column) => {
    const [type, length] = (CELL_COLUMN.exec(name) ?? []).slice(1).map(Number) as (number | undefined)[];
    if (type === undefined || length === undefined) return [];
    const shortest = TASK.types[type - 1] as (typeof TASK.types)[number] | undefined;
    if (!shortest || length < shortest.shortest || length > ITEM_LIMITS.length)
      throw new Error(`Its column ${name} is no cell of premise selection.`);
    return [{ type, length, column }];
  });
  if (columns.length === 0) throw new Error('It has no column such as type_1_len_0.');
  if (new Set(columns.map(cellKey)).size < columns.length) throw new Error('It has two columns for one cell.');

  const rows = lines.flatMap((given, index) => {
    const values = given.map((value) => value.trim());
    const where = `Line ${firstLine + 1 + index}`;
    const field = (name: string) => values[names.indexOf(name)] ?? '';
    // Blank lines, notes, and the header again where files were joined.
    if (values.filter(Boolean).length < 2 || field('model').toLowerCase() === 'model') return [];
    if (values.length <= columns[columns.length - 1].column || values.slice(names.length).some(Boolean)) {
      throw new Error(`${where} has ${values.length} cells, and the header ${names.length}.`);
    }
    if (!field('model')) throw new Error(`${where} names no model.`);
    const cells = columns.map(({ type, length, column }) => {
      const percent = Number(/^\d+([.,]\d+)?(e[+-]?\d+)?(?= ?%?$)/i.exec(values[column])?.[0].replace(',', '.'));
      if (!(percent <= 100))
        throw new Error(`${where}: ${names[column]} is "${values[column]}", but must be from 0 to 100.`);
      return { type, length, n: ITEMS_A_CELL, correct: (percent * ITEMS_A_CELL) / 100 };
    });
    // Later tables have one "setting" in place of these two.
    const methodIn = (column: string) => {
      const given = field(column) || field('setting') || 'base';
      if (/^(base|meta)$/i.test(given)) return given.toLowerCase();
      throw new Error(`${where}: its method is "${given}", but must be base or meta.`);
    };
    const trained = methodIn('model_type');
    const prompted = methodIn('dataset');
    const samples = field('type_x_len_samples').replace(/\D/g, '');
    const test = field('test_type');
    const variant = [
      samples && samples !== '1000' && `${samples} training items a cell`,
      test && test !== 'normal' && test.replaceAll('_', ' '),
      trained !== prompted && `trained as ${trained === 'meta' ? 'MIND' : 'Baseline'}`,
    ].filter(Boolean);
    return [
      {
        where,
        model: field('model'),
        seed: field('seed'),
        isMind: prompted === 'meta',
        isApi: field('ft_type') === 'api',
        variant,
        cells,
      },
    ];
  });
  if (rows.length === 0) throw new Error('It has no rows of results.');
  return { columns, rows };
}

/** A run for each model and method of the paper's table. `variants` are those that its heatmaps leave out. */
export function readResultTable(text: string): { runs: RunFile[]; variants: RunFile[] } {
  const { columns, rows } = readRows(text.replace(/\r\n?/g, '\n').replaceAll('\uFEFF', ''));
  const grid = gridOf(columns);
  const groups = [
    ...groupBy(rows, ({ model, isMind, variant }) => JSON.stringify([model.toLowerCase(), isMind, variant])).values(),
  ];
  const read = groups.map((group) => {
    const [{ model, isMind, isApi, variant }] = group;
    // The tables repeat some rows.
    const counts = [...groupBy(group, ({ seed }) => seed)].map(([seed, [first, ...repeats]]) => {
      const other = repeats.find(({ cells }) => JSON.stringify(cells) !== JSON.stringify(first.cells));
      if (other)
        throw new Error(
          `${other.where} gives other figures than ${first.where.toLowerCase()} for the same model and seed.`,
        );
      return { seed, cells: first.cells };
    });
    const name = variant.length > 0 ? `${model} (${variant.join(', ')})` : model;
    const experiment = { ...grid, model: name, prompt: isMind ? 'mind' : 'baseline' } as const;
    return {
      isVariant: variant.length > 0,
      run: { ...publishedRun(experiment, isApi ? 'prompted' : 'fine-tuned', CREDIT), counts },
    };
  });
  const runs = read.filter(({ isVariant }) => !isVariant).map(({ run }) => run);
  const variants = read.filter(({ isVariant }) => isVariant).map(({ run }) => run);
  return runs.length > 0 ? { runs, variants } : { runs: variants, variants: [] };
}

/** A run for each model whose answers a published item file holds. */
export function answerLogRuns(
  itemSet: ItemSet,
  answers: { item: PremiseItem; model: string; response: string }[],
): RunFile[] {
  return [...groupBy(answers, ({ model }) => model)].map(([model, answered]) => {
    const experiment = withItemSet({ ...presetExperiment('paper'), layout: 'published' as const, model }, itemSet);
    const results = [...new Map(answered.map((answer) => [answer.item.id, answer])).values()].map(
      ({ item, response }, order) => {
        const prompt = renderPrompt(item, { layout: 'published', instructions: '' }).text;
        return scoredAnswer({ ...item, order }, { prompt, response, cutOff: false }, experiment);
      },
    );
    const isErrorLog = !results.some(({ correct }) => correct);
    const reason = `${CREDIT}${isErrorLog ? ' Only wrong answers were logged: read its error labels, and not its accuracy.' : ''}`;
    return {
      ...publishedRun({ ...experiment, instructions: '' }, isErrorLog ? 'wrong answers alone' : 'answers', reason),
      itemSet,
      results,
    };
  });
}
