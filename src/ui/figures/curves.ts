import type { Data } from 'plotly.js';
import type { Experiment } from '../../experiment/schema';
import type { Curve, Target } from '../../probes/curve';
import { counted } from '../../text/units';
import { AXIS, band, COLOURS, experimentTitle, frameLayout, type Figure, type Size } from './figure';

const SCORE_AXES: Record<Target, { title: string; range: [number, number] }> = {
  correctness: { title: 'Held-out AUC', range: [0.15, 1.02] },
  type: { title: 'Held-out accuracy', range: [-0.02, 1.02] },
  length: { title: 'Held-out R²', range: [-0.62, 1.02] },
};

/** The probe's score by layer, with everything that it must beat. Without a curve, its empty axes. */
export function curveFigure(
  experiment: Experiment,
  target: Target,
  layers: number | undefined,
  curve: Curve | undefined,
  size: Size,
): Figure {
  const { title, range } = SCORE_AXES[target];
  const points = curve?.points ?? [];
  // The axis holds still unless a score would fall off it.
  const lowest = Math.min(
    ...points.flatMap(({ score, control }) => [score, control]),
    curve?.confidence?.mean ?? 1,
    curve?.confidence?.min ?? 1,
  );
  const subtitle =
    curve && points.length > 0
      ? `Probe for ${target} · ${counted(curve.n, 'item')} · 95% interval`
      : `Probe for ${target}`;
  return {
    data: curve && points.length > 0 ? traces(curve) : [],
    layout: {
      ...frameLayout({
        title: experimentTitle(experiment),
        subtitle,
        xTitle: 'Layer (0 is the embedding)',
        yTitle: title,
        yTitleAt: 0.5,
        size,
        left: 60,
        right: 10,
      }),
      hovermode: 'x unified',
      xaxis: {
        ...AXIS,
        showgrid: false,
        range: [-0.3, (layers ?? 1) + 0.3],
        showticklabels: layers !== undefined,
        dtick: layers && layers > 12 ? 4 : 1,
      },
      yaxis: {
        ...AXIS,
        range: [Math.min(range[0], Math.max(-1, lowest) - 0.02), range[1]],
        tickformat: '.1f',
        hoverformat: '.2f',
      },
    },
  };
}

function traces({ points, chance, surface, confidence }: Curve): Data[] {
  const x = points.map(({ layer }) => layer);
  const line = (name: string, y: number[], style: object) => ({
    type: 'scatter' as const,
    mode: 'lines' as const,
    name,
    x,
    y,
    line: { width: 1.5, ...style },
  });
  const level = (name: string, value: number | undefined, style: object) =>
    value === undefined
      ? []
      : [
          line(
            name,
            x.map(() => value),
            style,
          ),
        ];
  return [
    band(x, points),
    ...level('Chance', chance, { color: COLOURS.muted, dash: 'dash', width: 1 }),
    line(
      'Shuffled labels',
      points.map(({ control }) => control),
      { color: COLOURS.faint },
    ),
    ...level('Surface baseline', surface, { color: COLOURS.orange, width: 2 }),
    ...level('Mean confidence', confidence?.mean, { color: COLOURS.green, dash: 'dot' }),
    ...level('Lowest confidence', confidence?.min, { color: COLOURS.purple, dash: 'dot' }),
    {
      ...line(
        'Probe',
        points.map(({ score }) => score),
        { color: COLOURS.accent, width: 2.5 },
      ),
      mode: 'lines+markers',
      marker: { size: 5 },
      legendrank: 0,
      text: points.map(({ low, high }) => `${low.toFixed(2)} to ${high.toFixed(2)}`),
      hovertemplate: '%{y:.2f} (%{text})',
    },
  ];
}
