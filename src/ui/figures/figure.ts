import type { Data, Layout, LayoutAxis } from 'plotly.js';
import { shortName } from '../../experiment/models';
import type { Experiment } from '../../experiment/schema';

export interface Figure {
  data: Data[];
  layout: Partial<Layout>;
}

export const COLOURS = {
  ink: '#1b1f2a',
  muted: '#5d6575',
  faint: '#9aa1af',
  grid: '#eceef2',
  accent: '#3553d4',
  accentBand: 'rgba(53, 83, 212, 0.14)',
  // From Okabe and Ito's palette, which stays distinct under colour blindness.
  orange: '#d55e00',
  green: '#009e73',
  purple: '#cc79a7',
};

export const AXIS: Partial<LayoutAxis> = {
  fixedrange: true,
  zeroline: false,
  ticks: '',
  ticklabelstandoff: 5,
  gridcolor: COLOURS.grid,
};

/** Plotly reads labels as HTML. */
export function plainLabel(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function experimentTitle({ prompt, regime, model }: Experiment): string {
  return `${prompt === 'mind' ? 'MIND' : 'Baseline'} · ${regime} · ${plainLabel(shortName(model))}`;
}

export interface Frame {
  title: string;
  subtitle: string;
  xTitle: string;
  yTitle: string;
  /** The height of the y title's middle, as a share of the plot's. */
  yTitleAt: number;
  /** In pixels: the figure's width and its side margins. */
  width: number;
  left: number;
  right: number;
}

const LEGEND = { entries: 6, entryWidth: 152, rowHeight: 19 };

/** Titles, margins and legend. All are placed here, so that nothing moves as results arrive. */
export function frameLayout({ title, subtitle, xTitle, yTitle, yTitleAt, width, left, right }: Frame): Partial<Layout> {
  const legendRows = Math.ceil(LEGEND.entries / Math.max(1, Math.floor((width - right) / LEGEND.entryWidth)));
  const onPaper = { xref: 'paper', yref: 'paper', showarrow: false } as const;
  return {
    font: { family: 'Inter, system-ui, sans-serif', size: 12, color: COLOURS.muted },
    margin: { l: left, r: right, t: 58, b: 50 + LEGEND.rowHeight * legendRows, autoexpand: false },
    title: {
      text: title,
      font: { size: 14, color: COLOURS.ink, weight: 600 },
      subtitle: { text: subtitle, font: { size: 12, color: COLOURS.muted } },
      x: 0,
      y: 1,
      yref: 'paper',
      yanchor: 'bottom',
      pad: { b: 36 },
    },
    annotations: [
      { ...onPaper, text: xTitle, x: 0.5, y: 0, yanchor: 'top', yshift: -22 },
      {
        ...onPaper,
        text: yTitle,
        textangle: '-90',
        x: 0,
        y: yTitleAt,
        xanchor: 'center',
        yanchor: 'middle',
        xshift: -50,
      },
    ],
    legend: {
      orientation: 'h',
      x: -left / (width - left - right),
      xanchor: 'left',
      y: 0,
      yref: 'container',
      yanchor: 'bottom',
      bgcolor: 'rgba(0,0,0,0)',
      font: { size: 11 },
    },
    hoverlabel: { bgcolor: '#fff', bordercolor: COLOURS.faint, align: 'left', font: { color: COLOURS.ink } },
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
