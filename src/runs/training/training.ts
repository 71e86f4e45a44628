import { integers } from '../../stats/series';
import type { ModelBytes } from '../../training/blueprint';
import type { Recipe } from '../../training/recipe';
import { TrainingClient } from '../../training/training-client';
import type { TrainingSetup } from '../../training/training.worker';
import { Examiner, type Findings } from '../examiner';
import { Job } from '../job';
import { trainedExperiment, trainedName } from '../grid/trained';
import type { TrainingPlan } from './plan';

export interface TrainingCheckpoint extends Findings {
  step: number;
  files: ModelBytes;
}

export interface SeedRun {
  recipe: Recipe;
  losses: readonly number[];
  checkpoints: readonly TrainingCheckpoint[];
  /** Without pauses. */
  seconds: number;
}

/** As shares of all the steps. They are closer at first, where a model changes fastest. */
const CHECKPOINTS_AT = [0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1];
/** Tests share cores with training, so only the last checkpoint gets the full one. */
const ITEMS_AT_A_CHECKPOINT = 120;
/** A model that has hardly been trained runs on to the token limit, which makes its test slow. */
const STEPS_FOR_FULL_TEST = 100;
const SLICE_MS = 300;

function checkpointSteps({ steps }: Pick<Recipe, 'steps'>): number[] {
  return [...new Set(CHECKPOINTS_AT.map((share) => Math.ceil(share * steps)))];
}

/** Trains one model for each seed, in turn, and tests each at its checkpoints. All take the same test. */
export class TrainingRun extends Job {
  readonly seeds: SeedRun[] = [];
  setup: TrainingSetup | undefined;
  private readonly examiner = new Examiner();

  constructor(
    readonly plan: TrainingPlan,
    private readonly listener: {
      onChange(): void;
      onTrained(recipe: Recipe, last: TrainingCheckpoint): Promise<unknown>;
    },
  ) {
    super();
  }

  protected onStatus(): void {
    this.listener.onChange();
  }

  protected async work(): Promise<void> {
    const { recipe, seeds } = this.plan;
    try {
      for (const seed of integers(recipe.seed, recipe.seed + seeds - 1)) {
        if (!(await this.mayContinue())) return;
        const client = new TrainingClient();
        await this.train({ ...recipe, seed }, client).finally(() => client.close());
      }
    } finally {
      this.examiner.close();
    }
  }

  private async train(recipe: Recipe, client: TrainingClient): Promise<void> {
    const run: SeedRun = { recipe, losses: [], checkpoints: [], seconds: 0 };
    this.seeds.push(run);
    const timed = async (step: () => Promise<unknown>) => {
      const start = performance.now();
      await step();
      run.seconds += (performance.now() - start) / 1000;
      this.listener.onChange();
    };
    await timed(async () => (this.setup = await client.open(recipe, this.plan.backend)));

    // Training goes on while the last checkpoint is tested.
    let testing = Promise.resolve();
    for (const step of checkpointSteps(recipe)) {
      while (run.losses.length < step) {
        if (!(await this.mayContinue())) return testing;
        await timed(async () => (run.losses = run.losses.concat(await client.advance(step, SLICE_MS))));
      }
      await timed(() => testing);
      testing = this.test(run, step, await client.files());
      // A failure is thrown where the test is next awaited.
      testing.catch(() => undefined);
    }
    await timed(() => testing);
    await this.listener.onTrained(recipe, run.checkpoints[run.checkpoints.length - 1]);
  }

  private async test(run: SeedRun, step: number, files: ModelBytes): Promise<void> {
    const { recipe } = run;
    const items = step === recipe.steps && step >= STEPS_FOR_FULL_TEST ? undefined : ITEMS_AT_A_CHECKPOINT;
    const experiment = trainedExperiment(trainedName(recipe), recipe, items);
    const findings = await this.examiner.examine(files, experiment);
    run.checkpoints = [...run.checkpoints, { step, files, ...findings }];
    this.listener.onChange();
  }
}
