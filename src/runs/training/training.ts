import { blobsOf } from '../../model/sources/files';
import type { Curve } from '../../probes/curve';
import { integers, sum } from '../../stats/series';
import { counted } from '../../text/units';
import type { OptimiserState } from '../../training/adamw';
import type { ModelBytes } from '../../training/blueprint';
import type { Recipe } from '../../training/recipe';
import type { TrainingApi, TrainingSetup } from '../../training/training.worker';
import { retrying } from '../../workers/interruption';
import type { Link } from '../../workers/link';
import { joined } from '../grid/describe';
import { GridRun } from '../grid/grid-run';
import type { Result } from '../grid/results';
import { trainedExperiment, trainedName } from '../grid/trained';
import type { Loan } from '../host';
import type { OpenProbes } from '../run';
import type { RunEntry, Saved } from '../store';
import { fresh, Work } from '../work';
import type { TrainingPlan } from './plan';

/** A model part of the way through its training, and how it did on the test that all seeds take. */
export interface Checkpoint {
  seed: number;
  step: number;
  files: ModelBytes;
  results: Result[];
  curves: Curve[];
}

export interface SeedProgress {
  seed: number;
  losses: readonly number[];
  /** Without pauses. */
  seconds: number;
}

export interface TrainingHead {
  version: 1;
  plan: TrainingPlan;
  setup?: TrainingSetup;
  seeds: SeedProgress[];
  /** The last seed's, after as many steps as it has losses. */
  optimiser?: OptimiserState;
  /** The latest checkpoint, whose test may not have ended. */
  latest?: Pick<Checkpoint, 'seed' | 'step' | 'files'>;
}

export interface TrainingWorkers {
  openTrainer(): Link<TrainingApi>;
  openProbes: OpenProbes;
  onTrained?(recipe: Recipe, last: Checkpoint): Promise<unknown>;
}

/** As shares of all the steps. They are closer at first, where a model changes fastest. */
const CHECKPOINTS_AT = [0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1];
/** Tests share cores with training, so only the last checkpoint gets the full one. */
const ITEMS_AT_A_CHECKPOINT = 120;
/** A model that has hardly been trained runs on to the token limit, which makes its test slow. */
const STEPS_FOR_FULL_TEST = 100;
const SLICE_MS = 300;
/** The optimiser is stored this often, or more seldom the larger it is. */
const STORING = { leastMs: 2000, msAWeight: 0.01 };

/** Trains one model for each seed, in turn, and tests each at its checkpoints, and wherever it is paused or stopped. */
export class Training extends Work<TrainingHead, Checkpoint, never> {
  static readonly kind = 'training';
  /** Ahead of the head's, which go with its optimiser. */
  seeds = this.head.seeds;
  private readonly steps = [...new Set(CHECKPOINTS_AT.map((share) => Math.ceil(share * this.head.plan.recipe.steps)))];

  constructor(
    saved: Saved,
    private readonly workers: TrainingWorkers,
  ) {
    super(saved as Saved<TrainingHead, Checkpoint, never>);
  }

  static begin(plan: TrainingPlan): Saved {
    return fresh<TrainingHead>(Training.kind, { version: 1, plan, seeds: [] });
  }

  get total(): number {
    const unplanned = this.results.filter(({ step }) => !this.steps.includes(step));
    return this.head.plan.seeds * this.steps.length + unplanned.length;
  }

  /** Whether the step that it has reached has its checkpoint. */
  get isTested(): boolean {
    const last = this.seeds.at(-1);
    return !last?.losses.length || this.has(last.seed, last.losses.length);
  }

  describe(): Pick<RunEntry, 'title' | 'detail'> {
    const { recipe, seeds } = this.head.plan;
    const detail = joined(counted(recipe.steps, 'step'), seeds > 1 && counted(seeds, 'seed'));
    return { title: `Training · ${trainedName(recipe)}`, detail };
  }

  recipeOf(seed: number): Recipe {
    return { ...this.head.plan.recipe, seed };
  }

  protected async work(loan: Loan): Promise<void> {
    const { recipe, seeds } = this.head.plan;
    const stepsDone = () => sum(this.head.seeds.map(({ losses }) => losses.length));
    for (const seed of integers(recipe.seed, recipe.seed + seeds - 1)) {
      if (this.has(seed, recipe.steps)) continue;
      if (!(await this.mayContinue())) return;
      await retrying(() => {
        const trainer = this.workers.openTrainer();
        return this.train(loan, trainer, this.recipeOf(seed)).finally(() => trainer.close());
      }, stepsDone);
    }
  }

  private async train(loan: Loan, trainer: Link<TrainingApi>, recipe: Recipe): Promise<void> {
    const { seed } = recipe;
    const { optimiser, latest, plan } = this.head;
    const earlier = this.head.seeds.filter((own) => own.seed !== seed);
    let { losses = [], seconds = 0 } = this.head.seeds.find((own) => own.seed === seed) ?? {};
    const timed = async <T>(step: Promise<T>) => {
      const start = performance.now();
      const made = await this.pace.timed(step);
      seconds += (performance.now() - start) / 1000;
      return made;
    };
    const show = () => {
      this.seeds = [...earlier, { seed, losses, seconds }];
      this.changed();
    };

    const setup = await timed(
      trainer.open(recipe, plan.backend, losses.length > 0 && optimiser ? { ...optimiser, losses } : undefined),
    );
    this.record([], [], { setup });
    show();
    await this.started();
    // Training goes on while the last checkpoint is tested. A failure is thrown where the test is next awaited.
    let testing = latest ? this.test(loan, latest) : Promise.resolve();
    let storedAt = performance.now();
    try {
      for (let checkpointed = latest?.seed === seed ? latest.step : 0; ;) {
        testing.catch(() => undefined);
        const step = losses.length;
        const isDue = step > checkpointed && (this.steps.includes(step) || this.status !== 'running');
        if (isDue) await timed(testing);
        if (isDue || performance.now() - storedAt > Math.max(STORING.leastMs, STORING.msAWeight * setup.parameters)) {
          const checkpoint = isDue ? { seed, step, files: await trainer.files() } : undefined;
          const state = step < recipe.steps ? await trainer.state() : undefined;
          this.record([], [], { seeds: this.seeds, optimiser: state, ...(checkpoint && { latest: checkpoint }) });
          storedAt = performance.now();
          if (checkpoint) [testing, checkpointed] = [this.test(loan, checkpoint), step];
          continue;
        }
        if (step === recipe.steps || !(await this.mayContinue())) break;
        const next = this.steps.find((planned) => planned > step) ?? recipe.steps;
        losses = losses.concat(await timed(trainer.advance(next, SLICE_MS)));
        show();
      }
    } finally {
      await timed(testing);
    }
    show();
    this.record([], [], { seeds: this.seeds, latest: undefined });
    const last = this.results.find((own) => own.seed === seed && own.step === recipe.steps);
    if (last) await this.workers.onTrained?.(recipe, last);
  }

  private has(seed: number, step: number): boolean {
    return this.results.some((own) => own.seed === seed && own.step === step);
  }

  /** With the loop that runs every other model. */
  private async test(loan: Loan, checkpoint: NonNullable<TrainingHead['latest']>): Promise<void> {
    const { seed, step, files } = checkpoint;
    if (this.has(seed, step)) return;
    const recipe = this.recipeOf(seed);
    const items = step === recipe.steps && step >= STEPS_FOR_FULL_TEST ? undefined : ITEMS_AT_A_CHECKPOINT;
    // The trainer may have the GPU, and each checkpoint would have to pass the device check.
    const experiment = { ...trainedExperiment(trainedName(recipe), recipe, items), backend: 'wasm' as const };
    const source = { kind: 'folder', name: experiment.model, files: blobsOf(files) } as const;
    const lent: Loan = { ...loan, use: (choice, ...rest) => loan.use({ ...choice, source }, ...rest) };
    const run = new GridRun(await GridRun.begin(lent, { experiment, recipe }), this.workers.openProbes);
    try {
      await run.goOn(lent);
      this.record([{ ...checkpoint, results: run.results, curves: await run.curves(experiment.position) }]);
    } finally {
      run.close();
    }
  }
}
