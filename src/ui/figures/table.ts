import { VERDICT_NAME, type Figure } from './figure';

export interface Table {
  caption: string;
  columns: string[];
  /** Each opens with its name. */
  rows: string[][];
}

interface Line {
  mode?: string;
  name?: string;
  /** Its name in the table, where the legend's would not tell it from others. */
  meta?: string;
  x?: (number | null)[];
  y?: (number | null)[];
}

const MOST_COLUMNS = 41;

/** Plotly's markup as the text that it shows. */
export function textOf(label: string, lineBreak = ' '): string {
  const bare = label.replaceAll('<br>', lineBreak).replace(/<[^>]*>/g, '');
  return bare.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

/** What a figure draws, as tables: one of its cells, and one of its lines. */
export function tablesOf({ grid, data, layout }: Figure): Table[] {
  const { annotations = [] } = layout;
  const title = layout.title as { text?: string; subtitle?: { text?: string } } | undefined;
  const verdict = annotations.find((note) => 'name' in note && note.name === VERDICT_NAME);
  const caption = [title?.text, title?.subtitle?.text, verdict?.text]
    .flatMap((text) => (text ? [textOf(text)] : []))
    .join('. ');
  const xTitle = textOf(annotations.at(0)?.text ?? '');
  const tables: Table[] = [];
  if (grid) {
    const rows = grid.rows.map((name, row) => [
      name,
      ...grid.cells[row].map((cell) => (cell ? textOf(cell.label ?? '–') : '')),
    ]);
    tables.push({ caption, columns: [xTitle, ...grid.columns], rows });
  }
  const lines = (data as Line[]).filter(
    ({ mode, y = [] }) => mode?.includes('lines') && y.some((value) => value !== null),
  );
  const all = [...new Set(lines.flatMap(({ x = [] }) => x.filter((value) => value !== null)))].sort((a, b) => a - b);
  const places = all.filter((_, index) => (all.length - 1 - index) % Math.ceil(all.length / MOST_COLUMNS) === 0);
  const rows = lines.map(({ meta, name = '', x = [], y = [] }) => [
    textOf(meta ?? name),
    ...places.map((place) => y[x.indexOf(place)]?.toLocaleString('en', { maximumSignificantDigits: 3 }) ?? ''),
  ]);
  if (rows.length > 0)
    tables.push({ caption: grid ? 'All types together' : caption, columns: [xTitle, ...places.map(String)], rows });
  return tables;
}
