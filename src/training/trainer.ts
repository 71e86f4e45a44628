import { integers, mean, sum } from '../stats/series';
import { AdamW, type OptimiserState } from './adamw';
import { Blueprint, type ModelBytes } from './blueprint';
import { Curriculum, type Batch } from './curriculum';
import type { Recipe } from './recipe';
import type { Gradient, Shard, ShardPlan } from './shard';

/** A loss has diverged when its mean over `steps` is `factor` times that of the untrained model. */
const DIVERGENCE = { steps: 20, factor: 2 };

export type TrainerState = OptimiserState & { losses: readonly number[] };

/** Trains one model. Each batch is split by rows among the shards, and their gradients are added. */
export class Trainer {
  readonly losses: number[];
  readonly blueprint: Blueprint;
  readonly weights: Float32Array<ArrayBuffer>;
  private readonly curriculum: Curriculum;
  readonly optimiser: AdamW;
  private shards: Shard[] = [];
  private batch: Batch;

  /** From an earlier trainer's state, it takes the steps that that one would have. */
  constructor(
    private readonly recipe: Recipe,
    earlier?: TrainerState,
  ) {
    this.curriculum = new Curriculum(recipe);
    this.blueprint = new Blueprint(recipe, this.curriculum);
    this.weights = this.blueprint.initialWeights();
    this.optimiser = new AdamW(recipe, this.blueprint.slots, this.weights);
    if (earlier) this.optimiser.restore(earlier);
    this.losses = [...(earlier?.losses ?? [])];
    this.batch = this.curriculum.batch(this.losses.length);
  }

  /** Opens as many shards as share the rows evenly, up to `most`, and returns their number. */
  async open(
    openShard: (plan: ShardPlan) => Promise<Shard>,
    device: ShardPlan['device'],
    most: number,
  ): Promise<number> {
    const { rows, columns } = this.curriculum.shape;
    const { architecture, slots } = this.blueprint;
    const count = integers(1, most).findLast((shards) => rows % shards === 0) ?? 1;
    this.shards = await Promise.all(integers(1, count).map(() => openShard({ architecture, slots, columns, device })));
    return count;
  }

  /** Of the next step's batch, at the present weights. */
  async gradient(): Promise<Gradient> {
    const { tokens, targets, positions, starts } = this.batch;
    const size = tokens.length / this.shards.length;
    const targetShare = 1 / targets.filter((target) => target >= 0).length;
    const parts = await Promise.all(
      this.shards.map((shard, index) => {
        const own = (values: Int32Array) => values.slice(index * size, (index + 1) * size);
        const rows = { tokens: own(tokens), targets: own(targets), positions: own(positions), starts: own(starts) };
        return shard(this.weights, rows, targetShare);
      }),
    );
    const [{ values }, ...others] = parts;
    for (const other of others) for (let i = 0; i < values.length; i++) values[i] += other.values[i];
    return { loss: sum(parts.map(({ loss }) => loss)), values };
  }

  async step(): Promise<void> {
    const step = this.losses.length;
    // Calls reach a worker in a later microtask. After that, the next batch is drawn while the shards work.
    const drawing = new Promise((resolve) => setTimeout(resolve)).then(() => this.curriculum.batch(step + 1));
    const [{ loss, values }, next] = await Promise.all([this.gradient(), drawing]);
    this.batch = next;
    if (!Number.isFinite(loss) || !this.optimiser.update(values, step)) this.diverge('is no longer a finite number');
    this.losses.push(loss);
    const recent = mean(this.losses.slice(-DIVERGENCE.steps));
    if (step >= DIVERGENCE.steps && recent > DIVERGENCE.factor * this.losses[0]) {
      this.diverge(`has risen from ${this.losses[0].toFixed(1)} to ${recent.toFixed(1)}`);
    }
  }

  files(): ModelBytes {
    return this.blueprint.files(this.weights);
  }

  private diverge(how: string): never {
    const { learningRate } = this.recipe;
    throw new Error(
      `Training diverged at step ${this.losses.length}: the loss ${how}. At a learning rate of ${learningRate}, ` +
        `each step overshoots what it corrects. Try ${Number(Math.min(0.005, learningRate / 3).toPrecision(1))}.`,
    );
  }
}
