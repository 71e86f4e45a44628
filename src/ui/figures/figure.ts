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

export const AXIS: Partial<LayoutAxis> = { fixedrange: true, zeroline: false, gridcolor: COLOURS.grid };

/** Plotly reads labels as HTML. */
export function plainLabel(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function experimentTitle({ prompt, regime, model }: Experiment): string {
  return `${prompt === 'mind' ? 'MIND' : 'Baseline'} · ${regime} · ${plainLabel(shortName(model))}`;
}

export function baseLayout(title: string, subtitle: string): Partial<Layout> {
  const heading = {
    text: title,
    font: { size: 14, color: COLOURS.ink, weight: 600 },
    x: 0,
    y: 1,
    yanchor: 'top',
    pad: { t: 16, l: 2 },
  } as const;
  return {
    font: { family: 'Inter, system-ui, sans-serif', size: 12, color: COLOURS.muted },
    title: { ...heading, subtitle: { text: subtitle, font: { size: 12, color: COLOURS.muted } } },
    legend: {
      orientation: 'h',
      x: 0,
      xref: 'container',
      y: 0,
      yref: 'container',
      yanchor: 'bottom',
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
