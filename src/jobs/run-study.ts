import type { ModelRecord } from '../experiments/models/record';
import { withLayout } from '../experiments/presets';
import type { RunSpec } from '../experiments/spec';
import type { TrainingPlan } from '../experiments/training-plan';
import { GridRun } from './grid/grid-run';
import { settleLayout } from './grid/layout-trial';
import type { Loan, ReadyModel } from './host';
import { fresh } from './job';
import type { OpenProbes } from './run';
import type { Ledger, RunEntry, Saved } from './store';
import { Study, type PendingJob } from './study';
import { TrainingStudy } from './training/training-study';

export interface PlannedRun {
  /** Its arm's. */
  id: string;
  name: string;
  spec: RunSpec;
  /** Where the run is a test of a model that is first tuned: the plan, and the step of its checkpoint. */
  tuned?: { plan: TrainingPlan; step: number };
}

/** Where a study's jobs are stored. A test that was part of a tuning is held whole. */
export interface Manifest {
  runs: { arm: string; seed: number; stored: string | Saved }[];
  training?: string;
}

interface Services {
  ledger: Ledger;
  openProbes: OpenProbes;
  origin?: RunEntry['origin'];
  /** Hears of each run before it is asked anything, and may refuse it. */
  onBegin?(run: GridRun): void;
}

/** The runs of a lesson, or the controls of an intervention. Each is stored by itself, as any other run is. */
export class RunStudy extends Study<undefined, never, string, GridRun> {
  /** The latest seed's, if its runs need one. */
  training: TrainingStudy | undefined;
  private planned: readonly PlannedRun[] = [];
  private seed = 0;

  constructor(private readonly services: Services) {
    super(fresh('runs', undefined));
  }

  get latestBackend(): ModelRecord['backend'] | undefined {
    return this.jobs.at(-1)?.job.latestBackend;
  }

  /** Its results are its runs' own, so this counts the runs that are left. */
  get total(): number {
    return this.pending().length;
  }

  get manifest(): Manifest {
    const runs = this.jobs.map(({ arm, seed, job }) => ({
      arm,
      seed,
      stored: job.id ?? { ...fresh(GridRun.kind, job.head), results: job.model.tunedOn ? job.results : [] },
    }));
    return { runs, training: this.training?.id };
  }

  describe(): Pick<RunEntry, 'title' | 'detail'> {
    return { title: this.planned.map(({ name }) => name).join(', '), detail: '' };
  }

  /** Adds a run to each arm, or goes on with those of that seed. */
  runSeed(loan: Loan, planned: readonly PlannedRun[], seed = 0): Promise<void> {
    this.planned = planned;
    this.seed = seed;
    return this.run(loan);
  }

  /** Throws if some of its jobs are no longer stored. */
  async restore({ runs, training }: Manifest): Promise<void> {
    const { ledger, openProbes } = this.services;
    const opened = runs.map(async ({ stored, ...labels }) => {
      if (typeof stored !== 'string') return { ...labels, job: GridRun.open(stored, openProbes) };
      const read = await ledger.read(stored);
      return { ...labels, job: GridRun.open(read, openProbes).keptIn(ledger, read) };
    });
    const tuning = training === undefined ? undefined : await ledger.read(training);
    for (const labelled of await Promise.all(opened)) this.add(labelled);
    this.training = tuning && new TrainingStudy(tuning, { openProbes }).keptIn(ledger, tuning);
    this.training?.subscribe(this.changed);
    this.changed();
  }

  /** Frees the runs' activations. The runs stay in storage. */
  override close(): void {
    super.close();
    for (const { job } of this.jobs) job.close();
  }

  protected pending(): PendingJob<string, GridRun>[] {
    const { seed } = this;
    return this.planned
      .filter(({ id }) => !this.jobOf(id, seed)?.isWhole)
      .map((planned) => ({
        arm: planned.id,
        seed,
        open: (loan) => this.jobOf(planned.id, seed) ?? this.begin(loan, planned),
      }));
  }

  protected follow(): void {
    this.changed();
  }

  private async begin(loan: Loan, { id, spec, tuned }: PlannedRun): Promise<GridRun | undefined> {
    const { ledger, openProbes, origin } = this.services;
    const saved = tuned
      ? await this.testOf(loan, spec, tuned)
      : await GridRun.begin(loan, await this.laidOut(loan, spec), origin);
    if (!saved) return undefined;
    // An earlier seed keeps its results and its curve, but not its probes' worker.
    this.jobs.findLast(({ arm }) => arm === id)?.job.close();
    const run = new GridRun(saved, openProbes);
    this.services.onBegin?.(run);
    // A test is stored with its training.
    if (!tuned) void run.keep(ledger);
    return run;
  }

  /** All of a model's arms and seeds get one layout, or that would be a second difference between them. */
  private async laidOut(loan: Loan, spec: RunSpec): Promise<RunSpec> {
    const { experiment } = spec;
    if (experiment.layout !== 'auto') return spec;
    const peers = this.planned.filter(
      (peer) =>
        !peer.tuned && peer.spec.experiment.layout === 'auto' && peer.spec.experiment.model === experiment.model,
    );
    const tryAll = async (ready: ReadyModel) => {
      for (const peer of peers) if ((await settleLayout(loan, ready, peer.spec)).layout === 'chat') return 'chat';
      return 'published';
    };
    const begun = this.jobs.find(({ arm }) => peers.some(({ id }) => id === arm));
    const layout = begun?.job.spec.experiment.layout ?? (await loan.use(spec, {}, tryAll));
    return { ...spec, experiment: withLayout(experiment, layout) };
  }

  /** A test waits for its training. Undefined if that was stopped. */
  private async testOf(loan: Loan, spec: RunSpec, { plan, step }: NonNullable<PlannedRun['tuned']>) {
    const { ledger, openProbes, origin } = this.services;
    if (this.training?.plan.recipe.seed !== plan.recipe.seed) {
      this.training = new TrainingStudy(TrainingStudy.begin(plan, origin), { openProbes });
      void this.training.keep(ledger);
      this.training.subscribe(this.changed);
    }
    const { training } = this;
    if (!training.isWhole) await this.runChild(training, () => training.run(loan));
    const checkpoint = training.results.find((tested) => tested.step === step);
    if (!training.isWhole || !training.head.base || !checkpoint) return undefined;
    const planned = GridRun.planned(spec, training.head.base);
    return { ...planned, head: { ...planned.head, curves: checkpoint.curves }, results: checkpoint.results };
  }
}
