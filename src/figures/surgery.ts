import type { Ablated } from '../jobs/interventions/prepare';
import type { SweepMap } from '../jobs/interventions/sweeps';
import { integers } from '../stats/series';
import { formatPercent, formatSigned, visibleToken } from '../text/units';
import { diverging } from './cells';
import type { Canvas, Figure } from './figure';
import { plainLabel } from './markup';
import { matrixFigure } from './matrix';
import type { Passage } from '../inference/sweep';

export interface Patching {
  text: string;
  /** The changed prompt's, and then the scored answer's. */
  pieces: string[];
  passages: [changed: Passage, original: Passage];
  answer: string;
  map?: SweepMap;
  tried?: { layer: number; position: number; answer: string };
}

/** In rem. */
export const mapHeight = (rows: number) => 9 + Math.max(10, 1.25 * rows);

const chanceOf = (logProbability: number) => formatPercent(Math.exp(logProbability));

/** Before a sweep its cells wait, and can still be chosen. */
export function ablationFigure(
  { title, layers, heads, chosen }: { title: string; layers: number; heads: number; chosen: Ablated[] },
  map: SweepMap | undefined,
  canvas: Canvas,
): Figure {
  const columns = [...integers(1, heads).map(String), 'MLP'];
  const changes = map?.scores.map((row) => row.map((score) => (score === null ? null : score - map.unedited)));
  const cells = integers(1, layers).map((layer) =>
    columns.map((column, place) => {
      const heading = `<b>Layer ${layer}, ${place < heads ? `head ${column}` : column}</b>`;
      const value = changes?.[layer - 1][place];
      if (!map || typeof value !== 'number') return { hover: heading };
      const hover = `${heading}<br>Without it, the answer’s probability goes from ${chanceOf(map.unedited)} to ${chanceOf(map.unedited + value)}`;
      return { value, label: formatSigned(value, 1), hover };
    }),
  );
  const reach = Math.max(1, ...(changes?.flat().map((value) => Math.abs(value ?? 0)) ?? []));
  return matrixFigure(
    {
      title,
      subtitle: 'Change in the answer’s log-probability when one part is ablated',
      xTitle: 'Head',
      yTitle: 'Layer',
      columns,
      rows: integers(1, layers).map(String),
      cells,
      scale: diverging(0, '+.0f', reach),
      outlines: chosen.map(({ layer, head = heads + 1 }) => [layer - 1, head - 1, head - 1]),
      fontSize: 12,
    },
    canvas,
  );
}

/** The first token that has a patch. */
export const firstPatched = ({ map }: Patching) =>
  Math.max(0, map?.scores[0].findIndex((score) => score !== null) ?? 0);

export function patchFigure(title: string, patching: Patching, canvas: Canvas): Figure {
  const { pieces, map, tried } = patching;
  const { unedited = 0, donor = 0, scores = [] } = map ?? {};
  const first = firstPatched(patching);
  const columns = pieces.slice(first, scores[0]?.length).map(visibleToken);
  const cells = scores.map((row, layer) =>
    row.slice(first).map((score, column) => {
      const heading = `<b>Layer ${layer}, “${plainLabel(columns[column])}”</b>`;
      if (score === null) return { hover: heading };
      const value = (100 * (score - unedited)) / (donor - unedited);
      const label = Math.abs(value) < 0.5 ? '' : formatSigned(value, 0).replace('+', '');
      return { value, label, hover: `${heading}<br>With it, the original answer’s probability is ${chanceOf(score)}` };
    }),
  );
  return matrixFigure(
    {
      title,
      subtitle: 'How much of the original answer’s log-probability one patch restores, %',
      xTitle: 'Token, from the first that was changed',
      yTitle: 'Layer',
      columns,
      rows: scores.map((_, layer) => String(layer)),
      cells,
      scale: diverging(0, '.0f', 100),
      outlines: tried && [[tried.layer, tried.position - first, tried.position - first]],
      fontSize: 11,
      isTokens: true,
    },
    canvas,
  );
}
