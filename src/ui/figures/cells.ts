import type { Data } from 'plotly.js';
import type { Grid, MatrixCell } from './cell-grid';
import { COLOURS, type Canvas } from './figure';

export interface Scale {
  range: [number, number];
  colours: string | [number, string][];
  ticks: { tickformat?: string; ticksuffix?: string; dtick?: number };
  /** From black at 0 to white at 1, at that share of the range. */
  lightness(share: number): number;
}

export const diverging = (centre: number, tickformat = '.1f', reach = 0.5): Scale => ({
  range: [centre - reach, centre + reach],
  colours: [
    [0, '#8f3a00'],
    [0.25, '#eda263'],
    [0.5, '#fbfbfc'],
    [0.75, '#93a7f0'],
    [1, '#1a2f99'],
  ],
  ticks: { tickformat },
  lightness: (share) => 1 - 1.4 * Math.abs(share - 0.5),
});

export const sequential = (ticks: Scale['ticks'], top = 1): Scale => ({
  range: [0, top],
  colours: 'Viridis',
  ticks,
  lightness: (share) => 0.15 + 0.75 * share,
});

/** Few items look faint. */
export const veilFor = (n: number) => 0.62 / Math.sqrt(n);

/** These stand on cells, whose colours no theme changes. */
const ON_CELL = { dark: '#14171f', light: '#ffffff' };

interface Drawing {
  scale: Scale;
  /** Of the trace that holds the values. */
  name: string;
  cellWidth: number;
  fontSize: number;
  /** The colour bar's share of the height, from the top. */
  barLength?: number;
}

/** Grey cells that wait, the values over them, a veil over those, and the labels. */
export function cellTraces({ x, rows, cells }: Grid, drawing: Drawing, { isDark }: Canvas): Data[] {
  const { scale, name, cellWidth, fontSize, barLength = 1 } = drawing;
  const grid = <T>(valueOf: (cell: MatrixCell) => T | undefined) =>
    cells.map((row) => row.map((cell) => (cell && valueOf(cell)) ?? null));
  const place = { type: 'heatmap', x, y: [...rows.keys()], xgap: cellWidth > 20 ? 2 : 1, ygap: 2 };
  const layer = { ...place, zmin: 0, zmax: 1, showscale: false, hoverinfo: 'skip' };
  const hovers = { text: grid(({ hover }) => hover), hoverinfo: 'text', hoverongaps: false };
  const [low, high] = scale.range;
  const placed = cells.flatMap((row, y) => row.flatMap((cell, column) => (cell ? [{ ...cell, x: x[column], y }] : [])));
  const inkOf = ({ value, veil = 0 }: MatrixCell) => {
    if (value === undefined) return COLOURS.muted;
    const lightness = scale.lightness(Math.min(1, Math.max(0, (value - low) / (high - low))));
    return lightness + ((isDark ? 0.12 : 1) - lightness) * veil < 0.56 ? ON_CELL.light : ON_CELL.dark;
  };
  const from = (first: string, last = first) => [
    [0, first],
    [1, last],
  ];
  const bar = {
    thickness: 9,
    outlinewidth: 0,
    len: barLength,
    y: 1,
    yanchor: 'top',
    xpad: 4,
    ypad: 1,
    tickfont: { size: 11 },
  };
  return [
    {
      ...layer,
      ...hovers,
      name: 'waiting',
      z: grid(({ value }) => (value === undefined ? 0 : undefined)),
      colorscale: from(COLOURS.grid),
    },
    {
      ...layer,
      ...hovers,
      name,
      z: grid(({ value }) => value),
      zmin: low,
      zmax: high,
      colorscale: scale.colours,
      showscale: true,
      colorbar: { ...bar, ...scale.ticks },
    },
    { ...layer, name: 'veil', z: grid(({ veil }) => veil), colorscale: from(COLOURS.noVeil, COLOURS.fullVeil) },
    {
      type: 'scatter',
      name: 'labels',
      mode: 'text',
      x: placed.map((cell) => cell.x),
      y: placed.map((cell) => cell.y),
      // Plotly removes an empty label, and a redraw of values alone would not bring it back.
      text: placed.map(({ label }) => (cellWidth >= 14 && label) || '\u00a0'),
      textfont: { size: fontSize, color: placed.map(inkOf) },
      hoverinfo: 'skip',
      showlegend: false,
    },
  ] as Data[];
}
