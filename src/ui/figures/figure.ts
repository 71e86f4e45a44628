import type { Data, Layout, LayoutAxis, Legend } from 'plotly.js';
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

/** Room above the plot for the title and subtitle. */
export const TITLE_HEIGHT = 52;

export function baseLayout(title: string, subtitle: string): Partial<Layout> {
  return {
    font: { family: 'Inter, system-ui, sans-serif', size: 12, color: COLOURS.muted },
    title: {
      text: title,
      font: { size: 14, color: COLOURS.ink, weight: 600 },
      subtitle: { text: subtitle, font: { size: 12, color: COLOURS.muted } },
      x: 0,
      y: 0.965,
      yanchor: 'bottom',
    },
    hoverlabel: { bgcolor: '#fff', bordercolor: COLOURS.faint, align: 'left', font: { color: COLOURS.ink } },
    // Keeps the lines that the user hid hidden, as results arrive.
    uirevision: 'run',
  };
}

/** A legend along the figure's foot, three entries to a row where they fit, and the bottom margin that it needs. */
export function footLegend(width: number): { legend: Partial<Legend>; margin: number } {
  const rows = width < 440 ? 3 : 2;
  return {
    legend: {
      orientation: 'h',
      x: 0.5,
      xanchor: 'center',
      xref: 'container',
      y: 0,
      yref: 'container',
      yanchor: 'bottom',
      bgcolor: 'rgba(0,0,0,0)',
      font: { size: 11 },
    },
    margin: 56 + 19 * rows,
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
