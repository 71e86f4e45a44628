import { inner } from '../stats/series';
import { add } from './vectors';

/** A point to evaluate, and where to write the gradient there. */
export interface Trial {
  point: Float64Array;
  gradient: Float64Array;
}

const MEMORY = 6;
const MAX_ITERATIONS = 300;
/** On the gradient's size, relative to its first. Scores stop moving in the third digit well before this. */
const TOLERANCE = 3e-4;

/** A step this short is lost in float32's rounding. */
const MIN_STEP = 1e-6;

interface Correction {
  move: Float64Array;
  change: Float64Array;
  curvature: number;
}

/**
 * The minimum of a smooth convex function, by L-BFGS from the origin. `curvatures` guesses its Hessian's diagonal.
 * It yields each trial and takes the value there, so that the caller can evaluate many searches at once.
 */
export function* minimise(curvatures: Float64Array): Generator<Trial, Trial, number> {
  const size = curvatures.length;
  let point = new Float64Array(size);
  let gradient = new Float64Array(size);
  let value = yield { point, gradient };
  const target = Math.max(TOLERANCE ** 2 * inner(gradient, gradient), 1e-18);
  const history: Correction[] = [];

  for (let iteration = 0; iteration < MAX_ITERATIONS && inner(gradient, gradient) > target; iteration++) {
    const direction = newtonDirection(gradient, history, curvatures);
    const slope = inner(gradient, direction);
    const next = new Float64Array(size);
    const nextGradient = new Float64Array(size);
    let nextValue = Infinity;
    for (let step = 1; !(nextValue <= value - 2e-4 * step * slope); step /= 2) {
      if (step < MIN_STEP) return { point, gradient };
      next.set(point);
      add(next, -step, direction);
      nextValue = yield { point: next, gradient: nextGradient };
    }
    const move = next.slice();
    const change = nextGradient.slice();
    add(move, -1, point);
    add(change, -1, gradient);
    const curvature = inner(move, change);
    if (curvature > 0 && history.push({ move, change, curvature }) > MEMORY) history.shift();
    point = next;
    gradient = nextGradient;
    value = nextValue;
  }
  return { point, gradient };
}

/** The gradient times the inverse Hessian that the history implies. */
function newtonDirection(gradient: Float64Array, history: Correction[], curvatures: Float64Array): Float64Array {
  const direction = gradient.slice();
  const weights: number[] = [];
  for (let k = history.length - 1; k >= 0; k--) {
    weights[k] = inner(history[k].move, direction) / history[k].curvature;
    add(direction, -weights[k], history[k].change);
  }
  const last = history.at(-1);
  let spread = 0;
  for (let i = 0; last && i < direction.length; i++) spread += last.change[i] ** 2 / curvatures[i];
  const scale = last ? last.curvature / spread : 1;
  for (let i = 0; i < direction.length; i++) direction[i] *= scale / curvatures[i];
  history.forEach(({ move, change, curvature }, k) => {
    add(direction, weights[k] - inner(change, direction) / curvature, move);
  });
  return direction;
}
