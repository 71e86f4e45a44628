import { SCORER_VERSION } from '../../tasks/scoring/stated';
import { GridRun } from '../grid/grid-run';
import { settleLayout } from '../grid/layout-trial';
import { withLayout } from '../grid/presets';
import type { RunSpec } from '../grid/spec';
import type { Loan, ReadyModel } from '../host';
import { Observable } from '../observable';
import type { OpenProbes } from '../run';
import type { Ledger, RunEntry, Saved } from '../store';
import type { TrainingPlan } from '../training/plan';
import { Training } from '../training/training';
import { fresh } from '../work';
import { studyOf } from './study';

export interface PlannedRun {
  /** Its arm's. */
  id: string;
  name: string;
  spec: RunSpec;
  /** Where the run is a test of a model that is first tuned: the plan, and the step of its checkpoint. */
  tuned?: { plan: TrainingPlan; step: number };
}

export interface Whereabouts {
  runs: (PlannedRun & { stored: string | Saved })[];
  training?: string;
}

/** Runs a study's arms in turn, a seed at a time. Each run is stored as any other is. */
export class StudyRunner extends Observable {
  runs: (PlannedRun & { run: GridRun })[] = [];
  /** The latest seed's, if its runs need one. */
  training: Training | undefined;
  private loan: Loan | undefined;

  constructor(
    private readonly ledger: Ledger,
    private readonly openProbes: OpenProbes,
    private readonly origin?: RunEntry['origin'],
  ) {
    super();
  }

  get arms() {
    return studyOf(this.runs, ({ id }) => id);
  }

  /** Adds a run to each arm, or goes on with one that was stopped. False if it is stopped again. */
  async runSeed(loan: Loan, planned: readonly PlannedRun[], onBegin?: (run: GridRun) => void): Promise<boolean> {
    this.loan = loan;
    for (const own of planned) {
      const isOwn = ({ id, spec }: PlannedRun) => id === own.id && spec.experiment.seed === own.spec.experiment.seed;
      let run = this.runs.find(isOwn)?.run;
      if (!run) {
        const saved = own.tuned
          ? await this.testOf(loan, own.spec, own.tuned)
          : await GridRun.begin(loan, await this.laidOut(loan, own.spec, planned), this.origin);
        if (!saved) return false;
        // An earlier seed keeps its results and its curve, but not its probes' worker.
        this.runs.findLast(({ id }) => id === own.id)?.run.close();
        run = new GridRun(saved, this.openProbes);
        onBegin?.(run);
        // A test is stored with its training.
        if (!own.tuned) void run.keep(this.ledger);
        run.subscribe(this.follow);
        this.runs = [...this.runs, { ...own, run }];
        this.changed();
      }
      if (!run.isWhole) await run.goOn(loan);
      if (loan.isCancelled) return false;
    }
    return true;
  }

  /** Where its work is stored, for `restore`. A test that was part of a tuning is held whole. */
  get whereabouts(): Whereabouts {
    const runs = this.runs.map(({ run, ...planned }) => ({
      ...planned,
      stored: run.id ?? { ...fresh(GridRun.kind, run.head), results: planned.tuned ? run.results : [] },
    }));
    return { runs, training: this.training?.id };
  }

  /** Throws if some of the work is no longer stored. */
  async restore({ runs, training }: Whereabouts): Promise<void> {
    const { ledger, openProbes } = this;
    const opened = runs.map(async ({ stored, ...planned }) => {
      if (typeof stored !== 'string') return { ...planned, run: GridRun.open(stored, openProbes) };
      const read = await ledger.read(stored);
      return { ...planned, run: GridRun.open(read, openProbes).keptIn(ledger, read) };
    });
    const tuning = training === undefined ? undefined : await ledger.read(training);
    [this.runs, this.training] = [
      await Promise.all(opened),
      tuning && new Training(tuning, { openProbes }).keptIn(ledger, tuning),
    ];
    for (const work of [this.training, ...this.runs.map(({ run }) => run)]) work?.subscribe(this.follow);
    this.changed();
  }

  stop(): void {
    for (const { run } of this.runs) run.stop();
    this.training?.stop();
  }

  /** Frees the runs' activations. The runs stay in storage. */
  clear(): void {
    for (const { run } of this.runs) run.close();
    [this.runs, this.training] = [[], undefined];
    this.changed();
  }

  private readonly follow = (): void => {
    if (this.loan?.isCancelled) this.stop();
    this.changed();
  };

  /** All of a model's arms and seeds get one layout, or that would be a second difference between them. */
  private async laidOut(loan: Loan, spec: RunSpec, planned: readonly PlannedRun[]): Promise<RunSpec> {
    const { experiment } = spec;
    if (experiment.layout !== 'auto') return spec;
    const isPeer = (own: PlannedRun) =>
      !own.tuned && own.spec.experiment.layout === 'auto' && own.spec.experiment.model === experiment.model;
    const tryAll = async (ready: ReadyModel) => {
      for (const peer of planned.filter(isPeer))
        if ((await settleLayout(loan, ready, peer.spec)).layout === 'chat') return 'chat';
      return 'published';
    };
    const layout = this.runs.find(isPeer)?.run.spec.experiment.layout ?? (await loan.use(spec, {}, tryAll));
    return { ...spec, experiment: withLayout(experiment, layout) };
  }

  /** Undefined if the tuning was stopped. */
  private async testOf(loan: Loan, { experiment, tunedOn }: RunSpec, { plan, step }: NonNullable<PlannedRun['tuned']>) {
    if (this.training?.plan.recipe.seed !== plan.recipe.seed) {
      const saved = Training.begin(plan);
      this.training = new Training(
        { ...saved, entry: { ...saved.entry, origin: this.origin } },
        { openProbes: this.openProbes },
      );
      void this.training.keep(this.ledger);
      this.training.subscribe(this.follow);
    }
    const { training } = this;
    if (!training.isWhole) await training.goOn(loan);
    const { results, curves = [] } = training.results.find((own) => own.step === step) ?? {};
    if (!training.isWhole || !training.head.base || !results) return undefined;
    const head = { scorer: SCORER_VERSION, experiment, model: { ...training.head.base, tunedOn }, curves };
    return { ...fresh(GridRun.kind, head), results };
  }
}
