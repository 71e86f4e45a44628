import { METRICS, type LayerScores } from '../probes/curve';
import { layersAt, TOKEN_POSITIONS } from '../probes/places';
import type { Focus } from '../jobs/lab/analyses';
import type { MatrixCell } from './cell-grid';
import { diverging } from './cells';
import { SCORE_AXES } from './curves';
import type { Canvas, Figure } from './figure';
import { plainLabel } from './markup';
import { matrixFigure, withInterval } from './matrix';
import { POSITION_NAMES, SITE_NAMES, TARGET_NAMES } from './probe-names';
import { curveSentence } from './verdicts';

/** A probe's score at each layer and position. `curves` has one for each position, once it is fitted. */
export function layerMapFigure(
  { title, focus, layers }: { title: string; focus: Focus; layers: number },
  curves: (LayerScores | undefined)[],
  canvas: Canvas,
): Figure {
  const { site, target, position } = focus;
  const columns = layersAt(site, layers);
  const rows = TOKEN_POSITIONS.map((name) => POSITION_NAMES[name]);
  const cells = curves.map((curve, row) =>
    columns.map((layer): MatrixCell => {
      const point = curve?.points.find((candidate) => candidate.layer === layer);
      if (!curve || !point) return { hover: plainLabel(curve?.missing ?? 'Waiting for its fit') };
      const { score, control } = point;
      const hover = [
        `<b>${rows[row]}, layer ${layer}</b>`,
        `${withInterval(point)}, n = ${curve.n}`,
        ...(point.withinCell ? [`Within a cell: ${withInterval(point.withinCell)}`] : []),
        `Shuffled labels: ${control.toFixed(2)}`,
        `Surface baseline: ${curve.surface?.toFixed(2) ?? ''}`,
      ];
      return { value: score, label: score.toFixed(2).replace('0.', '.'), hover: hover.join('<br>') };
    }),
  );
  const fitted = curves.filter((curve) => curve !== undefined);
  const chance = fitted.find((curve) => curve.chance !== undefined)?.chance ?? (target === 'correctness' ? 0.5 : 0);
  return matrixFigure(
    {
      title,
      subtitle: `${TARGET_NAMES[target]} · ${SITE_NAMES[site]} · ${SCORE_AXES[METRICS[target]].title} · white is chance`,
      verdict: curveSentence(target, fitted),
      xTitle: site === 'residual' ? 'Layer (0 is the embedding)' : 'Layer',
      yTitle: '',
      columns: columns.map(String),
      rows,
      cells,
      scale: diverging(chance, '.1f', 1 - chance),
      outlines: [[TOKEN_POSITIONS.indexOf(position), 0, columns.length - 1]],
    },
    canvas,
  );
}
