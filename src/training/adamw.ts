import type { Schedule, Slot } from './setup';

const BETA1 = 0.9;
const BETA2 = 0.98;
const EPSILON = 1e-8;
const MAX_GRADIENT_NORM = 1;
const WARMUP = { share: 0.05, mostSteps: 200 };
const DECAY_SHARE = 0.3;

/** It rises, holds, and falls to nearly zero at the last step. Steps count from 0. */
function learningRateAt({ learningRate, steps }: Schedule, step: number): number {
  const warmup = Math.min(WARMUP.mostSteps, Math.ceil(WARMUP.share * steps));
  return learningRate * Math.min((step + 1) / warmup, 1, (steps - step) / (DECAY_SHARE * steps));
}

export type OptimiserState = Record<'weights' | 'means' | 'squares', Float32Array>;

/** AdamW with the gradient's norm clipped. Only matrices decay. */
export class AdamW {
  private readonly means: Float32Array;
  private readonly squares: Float32Array;

  constructor(
    private readonly schedule: Schedule,
    private readonly slots: Slot[],
    private readonly weights: Float32Array,
  ) {
    this.means = new Float32Array(weights.length);
    this.squares = new Float32Array(weights.length);
  }

  get state(): OptimiserState {
    return { weights: this.weights, means: this.means, squares: this.squares };
  }

  restore(saved: OptimiserState): void {
    for (const part of ['weights', 'means', 'squares'] as const) this.state[part].set(saved[part]);
  }

  /** False, with nothing changed, if the gradient is not finite. */
  update(gradient: Float32Array, step: number): boolean {
    const { weights, means, squares } = this;
    let squaredNorm = 0;
    for (let i = 0; i < gradient.length; i++) squaredNorm += gradient[i] * gradient[i];
    if (!Number.isFinite(squaredNorm)) return false;
    const clip = Math.min(1, MAX_GRADIENT_NORM / (Math.sqrt(squaredNorm) + 1e-6));
    const rate = learningRateAt(this.schedule, step);
    const stride = rate / (1 - BETA1 ** (step + 1));
    const squareScale = 1 / (1 - BETA2 ** (step + 1));
    for (const { shape, start, end } of this.slots) {
      const kept = shape.length === 2 ? 1 - rate * this.schedule.weightDecay : 1;
      for (let i = start; i < end; i++) {
        const grad = clip * gradient[i];
        const mean = (means[i] = BETA1 * means[i] + (1 - BETA1) * grad);
        const square = (squares[i] = BETA2 * squares[i] + (1 - BETA2) * grad * grad);
        weights[i] = kept * weights[i] - (stride * mean) / (Math.sqrt(square * squareScale) + EPSILON);
      }
    }
    return true;
  }
}
