import type { Data, Layout } from 'plotly.js';
import { titleOf } from '../../runs/grid/describe';
import type { RunSpec } from '../../runs/grid/spec';
import { EXACT, type Measure } from '../../runs/grid/tally';
import type { Grid } from './cell-grid';

export interface Figure {
  data: Data[];
  layout: Partial<Layout>;
  /** If it has cells. */
  grid?: Grid;
}

/** The light theme's. Each is unlike the others, since the dark theme finds them by value. */
export const COLOURS = {
  paper: '#fff',
  outline: '#1b1f2b',
  noVeil: 'rgba(255,255,255,0)',
  fullVeil: 'rgba(255,255,255,1)',
  ink: '#1b1f2a',
  muted: '#5d6575',
  faint: '#9aa1af',
  grid: '#eceef2',
  accent: '#3553d4',
  accentBand: 'rgba(53, 83, 212, 0.14)',
  // From Okabe and Ito's palette, which stays distinct under colour blindness.
  orange: '#d55e00',
  amber: '#e69f00',
  green: '#009e73',
  purple: '#cc79a7',
};

export const AXIS = {
  fixedrange: true,
  zeroline: false,
  ticks: '',
  ticklabelstandoff: 5,
  gridcolor: COLOURS.grid,
} as const;

export const TEXT_STYLE = {
  paper_bgcolor: COLOURS.paper,
  plot_bgcolor: COLOURS.paper,
  font: { family: 'Inter, system-ui, sans-serif', size: 12, color: COLOURS.muted },
  hoverlabel: { bgcolor: COLOURS.paper, bordercolor: COLOURS.faint, align: 'left', font: { color: COLOURS.ink } },
} as const;

export function layerAxis(layers: number | undefined) {
  const dtick = layers && layers > 12 ? 4 : 1;
  return { ...AXIS, showgrid: false, range: [-0.3, (layers ?? 1) + 0.3], showticklabels: layers !== undefined, dtick };
}

/** Plotly reads labels as HTML. */
export function plainLabel(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export const specTitle = (spec: RunSpec) => plainLabel(titleOf(spec));

export function measureTitle(measure: Measure): string {
  return measure === EXACT ? 'Exact match' : measure === 'f1' ? 'F1' : `Error: ${measure}`;
}

/** What a figure is drawn on. Sizes are in pixels. */
export interface Canvas {
  width: number;
  height: number;
  isDark?: boolean;
}

export interface Frame {
  title: string;
  subtitle: string;
  /** What a probe figure comes to, in a sentence. An empty one keeps its room. */
  verdict?: string;
  xTitle: string;
  yTitle: string;
  /** The height of the y title's middle, as a share of the plot's. */
  yTitleAt: number;
  canvas: Canvas;
  /** The side margins. */
  left: number;
  right: number;
  /** The most that it will have. */
  legendEntries: number;
  /** The room for the tick labels, between each axis and its title. */
  tickHeight?: number;
  tickWidth?: number;
}

const X_TITLE_HEIGHT = 22;
const LEGEND = { entryWidth: 152, rowHeight: 19 };

/** In pixels, on average. */
const TITLE_CHARACTER = { title: 7.6, subtitle: 6.2, verdict: 6.9 };
const VERDICT = { lineHeight: 18, usualCharacters: 125 };
export const VERDICT_NAME = 'verdict';

/** Broken at spaces into lines of at most that many characters, where it can be. */
export function linesOf(text: string, most: number): string[] {
  return text.match(new RegExp(String.raw`\S.{0,${Math.max(1, Math.floor(most) - 1)}}(?=\s|$)|\S+`, 'gu')) ?? [text];
}

/** Titles, margins and legend. All are placed here, so that nothing moves as results arrive. */
export function frameLayout(frame: Frame): Partial<Layout> {
  const { title, subtitle, verdict, xTitle, yTitle, yTitleAt, canvas, left, right, legendEntries } = frame;
  const { width, height } = canvas;
  const { tickHeight = 22, tickWidth = 50 } = frame;
  const axisHeight = tickHeight + X_TITLE_HEIGHT;
  const legendRows = Math.ceil(legendEntries / Math.max(1, Math.floor((width - right) / LEGEND.entryWidth)));
  const [titleLines, subtitleLines] = [
    linesOf(title, width / TITLE_CHARACTER.title),
    linesOf(subtitle, width / TITLE_CHARACTER.subtitle),
  ];
  const inVerdictLine = (width - right) / TITLE_CHARACTER.verdict;
  const verdictLines = linesOf(verdict ?? '', inVerdictLine);
  const verdictRows = Math.max(verdictLines.length, Math.ceil(VERDICT.usualCharacters / inVerdictLine));
  const verdictHeight = verdict === undefined ? 0 : VERDICT.lineHeight * verdictRows + 6;
  const addedHeight = 18 * (titleLines.length - 1) + 16 * (subtitleLines.length - 1) + verdictHeight;
  const [top, bottom] = [60 + addedHeight, axisHeight + 8 + LEGEND.rowHeight * legendRows];
  const margin = { l: left, r: right, t: top, b: bottom, autoexpand: false };
  const onPaper = { xref: 'paper', yref: 'paper', showarrow: false } as const;
  return {
    width,
    height,
    ...TEXT_STYLE,
    margin,
    title: {
      text: titleLines.join('<br>'),
      font: { size: 14, color: COLOURS.ink, weight: 600 },
      subtitle: { text: subtitleLines.join('<br>'), font: { size: 12, color: COLOURS.muted } },
      x: 0,
      y: 1,
      yref: 'paper',
      yanchor: 'bottom',
      pad: { b: 36 + addedHeight },
    },
    annotations: [
      { ...onPaper, text: xTitle, x: 0.5, y: 0, yanchor: 'top', yshift: -tickHeight },
      {
        ...onPaper,
        text: yTitle,
        textangle: '-90',
        x: 0,
        y: yTitleAt,
        xanchor: 'center',
        yanchor: 'middle',
        xshift: -tickWidth,
      },
      ...(verdict
        ? [
            {
              ...onPaper,
              text: verdictLines.map(plainLabel).join('<br>'),
              font: { size: 13, color: COLOURS.ink },
              ...({ align: 'left', xanchor: 'left', yanchor: 'top' } as const),
              ...{ name: VERDICT_NAME, x: 0, y: 1, xshift: -left - 2, yshift: verdictHeight + 8 },
            },
          ]
        : []),
    ],
    legend: {
      orientation: 'h',
      x: -left / (width - left - right),
      xanchor: 'left',
      y: -axisHeight / (height - top - bottom),
      yanchor: 'top',
      bgcolor: 'rgba(0,0,0,0)',
      font: { size: 11 },
    },
    // Keeps the lines that the user hid hidden, as results arrive.
    uirevision: 'run',
  };
}

/** The shaded interval around a line. */
export function band(x: number[], intervals: readonly { low: number; high: number }[], scale = 1) {
  return {
    type: 'scatter',
    mode: 'none',
    x: [...x, ...x.toReversed()],
    y: [...intervals.map(({ high }) => high), ...intervals.map(({ low }) => low).reverse()].map((y) => y * scale),
    fill: 'toself',
    fillcolor: COLOURS.accentBand,
    hoverinfo: 'skip',
    showlegend: false,
  } satisfies Data;
}
