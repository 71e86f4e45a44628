import type { Layout, Scatter, Trace } from '../chart';
import { tag, textOf, type Content } from '../markup';
import { isScatter } from './scales';
import { markerAt, strokeOf } from './scatter';
import { label } from './text';

export const LEGEND_ROW = 19;
const SAMPLE_WIDTH = 26;
const CHARACTER_WIDTH = 5.9;
const GAP = 20;

export const groupOf = ({ legendgroup, name = '' }: Scatter) => legendgroup ?? name;

/** Each entry with its place, row after row. */
export function legendOf(data: Trace[], { legend, width }: Layout) {
  if (!legend) return [];
  let x = legend.left;
  let y = legend.top + LEGEND_ROW / 2;
  return data
    .filter(isScatter)
    .filter(({ name, showlegend = true }) => name && showlegend)
    .sort((a, b) => (a.legendrank ?? 1) - (b.legendrank ?? 1))
    .map((trace) => {
      const room = SAMPLE_WIDTH + CHARACTER_WIDTH * textOf(trace.name ?? '').length + GAP;
      if (x > legend.left && x + room - GAP > width) {
        x = legend.left;
        y = y + LEGEND_ROW;
      }
      return { trace, x: (x += room) - room, y, room };
    });
}

export function legendMarks(data: Trace[], layout: Layout, hidden: readonly string[]): Content {
  return legendOf(data, layout).map(({ trace, x, y }) =>
    tag(
      'g',
      { opacity: hidden.includes(groupOf(trace)) ? 0.4 : undefined },
      trace.mode.includes('lines') && tag('path', { d: `M${x} ${y}h${SAMPLE_WIDTH - 4}`, ...strokeOf(trace.line) }),
      trace.mode.includes('markers') && markerAt(trace, x + SAMPLE_WIDTH / 2 - 2, y),
      trace.mode === 'box' &&
        tag('rect', { x: x + 2, y: y - 5.5, width: SAMPLE_WIDTH - 8, height: 11, ...strokeOf(trace.line) }),
      label(trace.name ?? '', x + SAMPLE_WIDTH + 2, y, { xanchor: 'left', size: 11 }),
    ),
  );
}
