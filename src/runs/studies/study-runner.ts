import { GridRun } from '../grid/grid-run';
import type { RunSpec } from '../grid/spec';
import type { Loan } from '../host';
import { Observable } from '../observable';
import type { OpenProbes } from '../run';
import type { Ledger } from '../store';
import { studyOf } from './study';

export interface PlannedRun {
  /** Its arm's. */
  id: string;
  name: string;
  spec: RunSpec;
}

/** Runs a study's arms in turn, a seed at a time. Each run is stored as any other is. */
export class StudyRunner extends Observable {
  runs: (PlannedRun & { run: GridRun })[] = [];

  constructor(
    private readonly ledger: Ledger,
    private readonly openProbes: OpenProbes,
  ) {
    super();
  }

  get arms() {
    return studyOf(this.runs, ({ id }) => id);
  }

  /** Adds a run to each arm, or goes on with one that was stopped. False if it is stopped again. */
  async runSeed(loan: Loan, planned: readonly PlannedRun[], onBegin?: (run: GridRun) => void): Promise<boolean> {
    for (const own of planned) {
      const isOwn = ({ id, spec }: PlannedRun) => id === own.id && spec.experiment.seed === own.spec.experiment.seed;
      let run = this.runs.find(isOwn)?.run;
      if (!run) {
        // An earlier seed keeps its results and its curve, but not its probes' worker.
        this.runs.findLast(({ id }) => id === own.id)?.run.close();
        run = new GridRun(await GridRun.begin(loan, own.spec, 'lesson'), this.openProbes);
        void run.keep(this.ledger);
        run.subscribe(this.changed);
        this.runs = [...this.runs, { ...own, run }];
        onBegin?.(run);
      }
      if (!run.isWhole) await run.goOn(loan);
      if (loan.isCancelled) return false;
    }
    return true;
  }

  stop(): void {
    for (const { run } of this.runs) run.stop();
  }

  /** Frees the runs' activations. The runs stay in storage. */
  clear(): void {
    for (const { run } of this.runs) run.close();
    this.runs = [];
    this.changed();
  }
}
