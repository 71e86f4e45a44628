import { Heap } from '../compute/simd/heap';
import { inputTiler, rowOf, rowSpace, TiledMatrix, type Rows, type TiledInputs } from '../compute/simd/tiled';
import { EACH_FOLD, FOLDS } from './folds';
import { Preconditioner } from './preconditioner';

/** A column that varies less than this, relative to its size, holds rounding noise alone. */
const CONSTANT = 1e-6;

const HEAP_BYTES = 1e9;

let sharedHeap: Heap | undefined;

/** Every fit uses the one heap, since a dropped WASM memory is freed late. Earlier features become void. */
export function clearedHeap(): Heap {
  (sharedHeap ??= new Heap(HEAP_BYTES)).clear();
  return sharedHeap;
}

/** What standardises each column over one fold's training items. A constant column has a scale of 0. */
export interface Scaling {
  means: Float64Array;
  scales: Float64Array;
}

/**
 * Items by columns, held once for all folds and in both orders, so that every fit's step is part of two large
 * products. Values are standardised over all items only to suit float32. A fold's own scaling undoes that.
 */
export class Features {
  /** From the loaded rows to the values held. */
  overall: Scaling = { means: new Float64Array(), scales: new Float64Array() };
  /** One for each of `leftOut`. */
  scalings: Scaling[] = [];
  readonly preconditioner: Preconditioner;
  private readonly byItem: TiledMatrix;
  private readonly byColumn: TiledMatrix;
  private readonly tile: (inputs: Rows) => TiledInputs;
  private readonly spaces: Record<'perColumn' | 'perItem', (count: number) => Rows>;

  constructor(
    private readonly heap: Heap,
    readonly folds: readonly number[],
    readonly columns: number,
    /** For each model, the folds that it does not see. */
    readonly leftOut: readonly number[][] = EACH_FOLD,
  ) {
    this.byItem = new TiledMatrix(heap, folds.length, columns);
    this.byColumn = new TiledMatrix(heap, columns, folds.length);
    this.tile = inputTiler(heap);
    this.spaces = { perColumn: rowSpace(heap, columns), perItem: rowSpace(heap, folds.length) };
    this.preconditioner = new Preconditioner(heap, this);
  }

  load(rows: readonly ArrayLike<number>[]): void {
    const { columns, folds } = this;
    const overall = (this.overall = scalingOf([momentsOf(rows, columns, rows[0])], rows[0]));
    const values = new Float32Array(rows.length * columns);
    const scaled = rows.map((row, item) => {
      const target = values.subarray(item * columns, (item + 1) * columns);
      for (let j = 0; j < columns; j++) target[j] = (row[j] - overall.means[j]) * overall.scales[j];
      return target;
    });
    const origin = new Float64Array(columns);
    const moments = Array.from({ length: FOLDS }, (_, fold) =>
      momentsOf(
        scaled.filter((_, item) => folds[item] === fold),
        columns,
        origin,
      ),
    );
    this.scalings = this.leftOut.map((held) =>
      scalingOf(
        moments.filter((_, fold) => !held.includes(fold)),
        origin,
      ),
    );
    const words = new Uint32Array(values.buffer);
    this.byItem.write(words);
    this.byColumn.writeTransposed(words);
  }

  /** Rows of a weight for each column, and rows of a value for each item. They are good until the next call. */
  workspace(count: number) {
    const { heap, spaces, tile } = this;
    const perColumn = spaces.perColumn(count);
    const perItem = spaces.perItem(count);
    const views = (rows: Rows) => Array.from({ length: count }, (_, row) => rowOf(heap, rows, row));
    return {
      perColumn: views(perColumn),
      perItem: views(perItem),
      precondition: () => this.preconditioner.apply(perColumn),
      /** Each item's weighted sum of its columns. */
      sumOverColumns: () => this.byItem.multiply(tile(perColumn), perItem),
      /** Each column's weighted sum over the items. */
      sumOverItems: () => this.byColumn.multiply(tile(perItem), perColumn),
    };
  }
}

interface Moments {
  count: number;
  sums: Float64Array;
  squares: Float64Array;
}

/** About an origin near the values, so that a large mean does not swamp a small variance. */
function momentsOf(rows: readonly ArrayLike<number>[], columns: number, origin: ArrayLike<number>): Moments {
  const sums = new Float64Array(columns);
  const squares = new Float64Array(columns);
  const from = Float64Array.from(origin);
  for (const row of rows) {
    for (let j = 0; j < columns; j++) {
      const value = row[j] - from[j];
      sums[j] += value;
      squares[j] += value * value;
    }
  }
  return { count: rows.length, sums, squares };
}

function scalingOf(parts: Moments[], origin: ArrayLike<number>): Scaling {
  const means = new Float64Array(origin.length);
  const scales = new Float64Array(origin.length);
  for (let j = 0; j < origin.length; j++) {
    let count = 0;
    let total = 0;
    let squares = 0;
    for (const part of parts) {
      count += part.count;
      total += part.sums[j];
      squares += part.squares[j];
    }
    means[j] = origin[j] + total / count;
    const deviation = Math.sqrt(squares / count - (total / count) ** 2);
    scales[j] = deviation > CONSTANT * Math.abs(means[j]) ? 1 / deviation : 0;
  }
  return { means, scales };
}
