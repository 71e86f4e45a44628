import type { Heap } from '../compute/simd/heap';
import { inputTiler, rowSpace, TiledMatrix, type Rows, type TiledInputs } from '../compute/simd/tiled';
import { seededRandom } from '../stats/random';
import { inner } from '../stats/series';
import { add } from './vectors';

const MAX_DIRECTIONS = 48;
const POWER_STEPS = 3;
/** About a classifier's second derivative. */
const BEND = 0.1;

/** What it needs of the items' features. */
interface Design {
  columns: number;
  folds: readonly number[];
  workspace(count: number): { perColumn: Float32Array[]; sumOverColumns(): unknown; sumOverItems(): unknown };
}

/**
 * A few directions hold most of a layer's variance, and make a search crawl. This shrinks steps along them, which
 * changes how soon a fit arrives and never where, so it may be learned from all the items.
 */
export class Preconditioner {
  /** The largest variance that is left in any direction. */
  variance = 1;
  private readonly count: number;
  private readonly onto: TiledMatrix;
  private readonly back: TiledMatrix;
  private readonly tile: (inputs: Rows) => TiledInputs;
  private readonly amounts: (count: number) => Rows;

  constructor(
    heap: Heap,
    private readonly features: Design,
  ) {
    const { columns, folds } = features;
    this.count = Math.min(MAX_DIRECTIONS, Math.ceil(Math.min(columns, folds.length) / 4));
    this.onto = new TiledMatrix(heap, this.count, columns);
    this.back = new TiledMatrix(heap, columns, this.count);
    this.tile = inputTiler(heap);
    this.amounts = rowSpace(heap, this.count);
  }

  /** Finds the loaded features' strongest directions by power iteration. */
  learn(penalty: number): void {
    const { columns, folds } = this.features;
    const space = this.features.workspace(this.count);
    const random = seededRandom('directions');
    let directions = space.perColumn.map(() => Float64Array.from({ length: columns }, () => random.float() - 0.5));
    let variances: number[] = [];
    for (let step = 0; step < POWER_STEPS; step++) {
      directions.forEach((direction, row) => space.perColumn[row].set(direction));
      space.sumOverColumns();
      space.sumOverItems();
      directions = space.perColumn.map((row) => Float64Array.from(row));
      variances = orthonormalise(directions).map((length) => length / folds.length);
    }
    this.variance = Math.min(...variances);
    const curvature = (variance: number) => BEND * folds.length * variance + penalty;
    const plain = new Float32Array(this.count * columns);
    const shrinking = new Float32Array(this.count * columns);
    directions.forEach((direction, row) => {
      const change = Math.sqrt(curvature(this.variance) / curvature(variances[row])) - 1;
      plain.set(direction, row * columns);
      shrinking.set(
        direction.map((value) => value * change),
        row * columns,
      );
    });
    this.onto.write(new Uint32Array(plain.buffer));
    this.back.writeTransposed(new Uint32Array(shrinking.buffer));
  }

  /** In place. It is symmetric, so it serves points and gradients alike. */
  apply(rows: Rows): void {
    const amounts = this.onto.multiply(this.tile(rows), this.amounts(rows.count));
    this.back.multiply(this.tile(amounts), rows, { adds: true });
  }
}

/** Returns the length that each had outside the span of those before it. One with none becomes zero. */
function orthonormalise(vectors: Float64Array[]): number[] {
  return vectors.map((vector, index) => {
    const whole = Math.sqrt(inner(vector, vector));
    for (const earlier of vectors.slice(0, index)) add(vector, -inner(vector, earlier), earlier);
    const length = Math.sqrt(inner(vector, vector));
    const isNew = length > 1e-9 * whole;
    for (let j = 0; j < vector.length; j++) vector[j] = isNew ? vector[j] / length : 0;
    return length;
  });
}
