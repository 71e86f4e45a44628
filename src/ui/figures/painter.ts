import type { Config, PlotDatum, PlotlyHTMLElement } from 'plotly.js';
import type { Figure } from './figure';

type Plotly = typeof import('plotly.js-cartesian-dist-min').default;

const CONFIG: Partial<Config> = { displayModeBar: false, showTips: false };
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

/** Plotly measures text once, so the font must be there first. */
export async function loadPlotly(): Promise<Plotly> {
  const [module] = await Promise.all([
    import('plotly.js-cartesian-dist-min'),
    document.fonts.load('12px Inter').catch(() => []),
  ]);
  return module.default;
}

/** As a data URL. */
export async function imageOf({ data, layout }: Figure, format: 'svg' | 'png'): Promise<string> {
  const { width = 0, height = 0 } = layout;
  return (await loadPlotly()).toImage({ data, layout }, { format, width, height, scale: format === 'png' ? 2 : 1 });
}

/** All of a figure but its values. An empty trace has no colour bar or legend entry, so emptiness counts. */
function frameOf({ data, layout }: Figure): string {
  const traces = (data as { type: string; name?: string; y?: unknown[]; z?: unknown[][] }[]).map(
    ({ type, name, y = [], z }) => [type, name, (z?.flat() ?? y).some((value) => value !== null)],
  );
  return JSON.stringify([layout, traces]);
}

/** Plotly leaves heatmaps out of animations because it cannot tween them. One of no length draws them rightly. */
function letHeatmapsAnimate(plot: PlotlyHTMLElement): void {
  const { _fullData: traces } = plot as unknown as { _fullData: { _module: { name: string; animatable?: boolean } }[] };
  for (const { _module: kind } of traces) if (kind.name === 'heatmap') kind.animatable = true;
}

/**
 * Draws figures into one element. Axes, titles and legends are over half of a drawing's time, so where only the values
 * have changed, an animation of no length redraws those alone.
 */
export function painter(onPoint: (point: PlotDatum) => void) {
  let drawnFrame: string | undefined;
  return async (plotly: Plotly, element: HTMLElement, figure: Figure): Promise<void> => {
    const frame = frameOf(figure);
    if (frame === drawnFrame) {
      await plotly.animate(element, { data: figure.data }, AT_ONCE);
      return;
    }
    const plot = await plotly.react(element, figure.data, figure.layout, CONFIG);
    if (drawnFrame === undefined) plot.on('plotly_click', ({ points }) => onPoint(points[0]));
    letHeatmapsAnimate(plot);
    drawnFrame = frame;
  };
}
