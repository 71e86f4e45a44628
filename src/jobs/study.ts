import type { StudyJob } from '../analysis/study';
import type { Loan } from './host';
import { Job } from './job';
import { runPooled, type Pool, type Turn } from './pool';
import { isUnderWay } from './store';

/** A job that has not ended. It is made only when its turn comes, since that may need the model or an earlier job. */
export interface PendingJob<Arm, Kind extends Job> {
  arm: Arm;
  seed: number;
  open(loan: Loan, threads?: number): Promise<Kind | undefined> | Kind;
}

/** A list of jobs, each labelled by arm and seed. They pause and stop together. */
export abstract class Study<Head, Result, Arm, Kind extends Job> extends Job<Head, Result, never> {
  /** Those that have begun, in the order in which they did. */
  jobs: StudyJob<Arm, Kind>[] = [];

  protected abstract pending(): PendingJob<Arm, Kind>[];
  /** Stores what is new in one of its jobs. */
  protected abstract follow(changed: StudyJob<Arm, Kind>): void;
  /** Without one, its jobs take turns with the lent model. */
  protected pool?(): Promise<Pool | undefined>;

  /** By seed. */
  jobsOf(arm: Arm): Kind[] {
    return this.jobs.flatMap((begun) => (begun.arm === arm ? begun.job : []));
  }

  protected jobOf(arm: Arm, seed: number): Kind | undefined {
    return this.jobs.find((other) => other.arm === arm && other.seed === seed)?.job;
  }

  /** It takes the place of an earlier job with its labels. */
  protected add(added: StudyJob<Arm, Kind>): void {
    const earlier = this.jobOf(added.arm, added.seed);
    if (earlier === added.job) return;
    this.jobs = earlier ? this.jobs.map((other) => (other.job === earlier ? added : other)) : [...this.jobs, added];
    added.job.subscribe(() => this.follow(added));
  }

  protected async execute(loan: Loan): Promise<void> {
    const turns = this.pending().map((pending): Turn => async (lent, threads) => {
      if (!(await this.mayContinue())) return;
      const job = await pending.open(lent, threads);
      if (!job) return;
      this.add({ arm: pending.arm, seed: pending.seed, job });
      if (job.isWhole) return;
      // Whoever lent the model may know of no job to stop.
      const unsubscribe = job.subscribe(() => loan.isCancelled && isUnderWay(this.status) && this.stop());
      await this.runChild(job, () => job.run(lent)).finally(unsubscribe);
    });
    const pool = turns.length > 1 ? await this.pool?.() : undefined;
    if (pool && pool.size > 1) return runPooled(turns, pool);
    for (const turn of turns) await turn(loan);
  }
}
