import type { Job, JobStatus } from './job';
import type { Progress } from './pace';
import type { Journal, Trouble } from './journal';

/** "Unfinished" is a stored run that nothing is working on. */
export type RunStatus = JobStatus | 'unfinished';

/** Work whose results go to a journal. It may take several jobs, one after each break. */
export abstract class KeptWork<Work extends Job> {
  job: Work | undefined;
  /** Why its results are in this tab alone, if storage has failed. */
  unkept: string | undefined;
  protected journal: Journal | undefined;

  constructor(
    protected readonly onChange: () => void,
    private readonly storedStatus?: JobStatus,
  ) {}

  abstract get progress(): Progress;

  get id(): string | undefined {
    return this.journal?.id;
  }

  get status(): RunStatus {
    const { done, total } = this.progress;
    return this.job?.status ?? (done === total ? 'done' : this.storedStatus === 'stopped' ? 'stopped' : 'unfinished');
  }

  get trouble(): Trouble | undefined {
    return this.journal?.trouble;
  }

  /**
   * Makes this tab its one writer, or throws. Until a job starts it is stored as paused, so that a model that crashes
   * the tab as it loads is not loaded again unasked.
   */
  async claim(): Promise<void> {
    await this.journal?.claim();
    this.journal?.append([], [], { status: this.status === 'done' ? 'done' : 'paused' });
  }

  /** Stores it as paused, so that it is not taken up again unasked. */
  async setAside(): Promise<void> {
    await this.claim().catch(() => undefined);
    await this.yield();
  }

  async yield(): Promise<void> {
    await this.journal?.yield();
  }

  /** A pause for want of room ends only once what is waiting has been stored. */
  async resume(): Promise<void> {
    if (this.trouble) await this.journal?.flush();
    if (!this.trouble) this.job?.resume();
    this.onChange();
  }

  /** What is stored stays, as an unfinished run. */
  goOnUnkept(): void {
    const { journal } = this;
    this.unkept = journal?.trouble?.message;
    this.journal = undefined;
    void journal?.yield();
    this.job?.resume();
    this.onChange();
  }

  protected readonly onTrouble = (): void => {
    if (this.trouble?.kind === 'blocked') this.goOnUnkept();
    else if (this.trouble) this.job?.pause();
    this.onChange();
  };

  protected async work(job: Work, onStart: () => void): Promise<void> {
    this.job = job;
    this.onChange();
    await this.journal?.claim().catch((error: unknown) => {
      this.job = undefined;
      throw error;
    });
    onStart();
    // Trouble that came earlier must pause this job too.
    await this.journal?.flush();
    await job.start();
    await this.yield();
  }
}
