/** Its texts are labels. */
export interface MatrixCell {
  /** Without one, the cell is grey. */
  value?: number;
  label?: string;
  hover: string;
  /** How much of the background covers it, from 0 to 1. */
  veil?: number;
}

/** A figure's cells, for its traces, its table and the keyboard. Rows are at y = 0, 1, 2 and so on. */
export interface Grid {
  x: number[];
  columns: string[];
  rows: string[];
  /** By row. Undefined where no cell exists. */
  cells: (MatrixCell | undefined)[][];
}
