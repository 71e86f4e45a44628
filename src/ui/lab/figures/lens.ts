import type { Data } from 'plotly.js';
import { divided, type Scope } from '../../../experiment/lab/divisions';
import type { LabResult } from '../../../experiment/lab/examination';
import { integers, mean, median } from '../../../stats/series';
import { formatPercent } from '../../../text/units';
import { AXIS, COLOURS, frameLayout, layerAxis, plainLabel, type Figure, type Canvas } from '../../figures/figure';

export type LensMeasure = 'probability' | 'rank';

interface LensView {
  title: string;
  layers: number;
  measure: LensMeasure;
}

/** From short to long. They follow Viridis, but stay light enough for the dark theme. */
const LENGTH_COLOURS = ['#a0da39', '#4ac16d', '#1fa187', '#277f8e', '#4a6fb0', '#8a4a9e'];

function lensFigure(
  { title, layers, measure }: LensView,
  subtitle: string,
  data: Data[],
  worstRank: number,
  canvas: Canvas,
): Figure {
  const yTitle = measure === 'rank' ? 'Rank of the gold token' : 'Probability of the gold token';
  const frame = {
    title: plainLabel(title),
    subtitle: plainLabel(subtitle),
    xTitle: 'Layer (0 is the embedding)',
    yTitle,
  };
  const ranks = { type: 'log', range: [Math.max(2, Math.ceil(Math.log10(worstRank))) + 0.1, -0.1], dtick: 1 } as const;
  return {
    data,
    layout: {
      ...frameLayout({ ...frame, yTitleAt: 0.5, canvas, left: 60, right: 10, legendEntries: LENGTH_COLOURS.length }),
      hovermode: 'x unified',
      xaxis: layerAxis(layers),
      yaxis: {
        ...AXIS,
        ...(measure === 'rank' ? { ...ranks, range: [...ranks.range] } : { range: [-0.02, 1.02], tickformat: '.0%' }),
      },
    },
  };
}

const worstRankOf = (results: readonly LabResult[]) =>
  results.reduce((worst, { lens }) => Math.max(worst, ...lens.layers.map(({ rank }) => rank)), 1);

/** A line for each band of lengths: the mean probability, or the median rank. */
export function meanLensFigure(view: LensView, scope: Scope, results: readonly LabResult[], canvas: Canvas): Figure {
  const bands = scope.byLength(LENGTH_COLOURS.length, 4);
  const x = integers(0, view.layers);
  const within = results.filter((result) => scope.has(result));
  const data = divided(within, bands).map((own, band): Data => {
    const at = (layer: number) =>
      (view.measure === 'rank' ? median : mean)(own.map(({ lens }) => lens.layers[layer][view.measure]));
    const shade = Math.round((band * (LENGTH_COLOURS.length - 1)) / Math.max(1, bands.names.length - 1));
    return {
      type: 'scatter',
      mode: 'lines',
      name: bands.names[band],
      x,
      y: x.map((layer) => (own.length > 0 ? at(layer) : null)),
      line: { color: LENGTH_COLOURS[shade], width: 2.2 },
      showlegend: true,
      text: x.map(() => `n = ${own.length}`),
      hovertemplate: `%{y:${view.measure === 'rank' ? ',.0f' : '.1%'}} (%{text})`,
    };
  });
  const subtitle = `Logit lens · ${view.measure === 'rank' ? 'median' : 'mean'} by ${bands.title.toLowerCase()}`;
  return lensFigure(view, subtitle, data, worstRankOf(within), canvas);
}

export function itemLensFigure(view: LensView, result: LabResult, canvas: Canvas): Figure {
  const { token, layers } = result.lens;
  const line: Data = {
    type: 'scatter',
    mode: 'lines+markers',
    name: 'Gold token',
    x: [...layers.keys()],
    y: layers.map((layer) => layer[view.measure]),
    line: { color: COLOURS.accent, width: 2.5 },
    marker: { size: 5 },
    text: layers.map(
      ({ rank, probability, likeliest }) =>
        `Rank ${rank.toLocaleString('en')}, ${formatPercent(probability)}<br>Likeliest: ${plainLabel(JSON.stringify(likeliest))}`,
    ),
    hovertemplate: '%{text}<extra></extra>',
  };
  return lensFigure(view, `Logit lens · gold token ${JSON.stringify(token)}`, [line], worstRankOf([result]), canvas);
}
