import type { Grid } from '../../figures/cell-grid';

export interface Cursor {
  row: number;
  column: number;
}

const STEPS: Partial<Record<string, [down: number, across: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Where a key takes the keyboard's place among the cells that exist. Undefined for a key that moves nothing. */
export function cursorAfter({ cells }: Pick<Grid, 'cells'>, from: Cursor | undefined, key: string): Cursor | undefined {
  const all = cells.flatMap((other, row) => other.flatMap((cell, column) => (cell ? [{ row, column }] : [])));
  const step = STEPS[key];
  if (key === 'End') return all.at(-1);
  if (key === 'Home' || (step && !from)) return all.at(0);
  if (!step || !from) return undefined;
  const [down, across] = step;
  const ahead = all.filter(({ row, column }) =>
    down ? (row - from.row) * down > 0 : row === from.row && (column - from.column) * across > 0,
  );
  // The nearest row first, so that a row whose cells are elsewhere is not passed over.
  const distance = ({ row, column }: Cursor) => 1000 * Math.abs(row - from.row) + Math.abs(column - from.column);
  return ahead.sort((a, b) => distance(a) - distance(b)).at(0) ?? from;
}
