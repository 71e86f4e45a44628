import { messageOf } from '../text/errors';
import { isInterruption } from '../workers/interruption';

export type JobStatus = 'running' | 'paused' | 'done' | 'stopped' | 'failed';

export function isUnderWay(status: string | undefined): boolean {
  return status === 'running' || status === 'paused';
}

/** Long work that can be paused, resumed and stopped between its steps. */
export abstract class Job {
  status: JobStatus = 'running';
  error: string | undefined;
  /** What it failed with. */
  cause: unknown;
  private wake: (() => void) | undefined;

  /** Whether it failed because a worker or the GPU went away. */
  get wasInterrupted(): boolean {
    return isInterruption(this.cause);
  }

  /** Resolves when the job has ended, however it ends. */
  async start(): Promise<void> {
    try {
      await this.work();
      this.moveTo('done', ['running', 'paused']);
    } catch (error) {
      if (this.status !== 'stopped') this.error = messageOf(error);
      this.cause = error;
      this.moveTo('failed', ['running', 'paused']);
    }
  }

  pause(): void {
    this.moveTo('paused', ['running']);
  }

  resume(): void {
    this.moveTo('running', ['paused']);
  }

  stop(): void {
    this.moveTo('stopped', ['running', 'paused']);
  }

  protected abstract work(): Promise<void>;
  protected abstract onStatus(): void;

  /** Waits out a pause, and tells whether to go on. */
  protected async mayContinue(): Promise<boolean> {
    while (this.status === 'paused') await new Promise<void>((resolve) => (this.wake = resolve));
    return this.status === 'running';
  }

  private moveTo(status: JobStatus, from: JobStatus[]): void {
    if (!from.includes(this.status)) return;
    this.status = status;
    this.wake?.();
    this.onStatus();
  }
}

/** Work of one step, as a job. */
export async function errand(step: () => Promise<unknown>): Promise<Job> {
  const job = new (class extends Job {
    protected async work() {
      await step();
    }
    protected onStatus() {}
  })();
  await job.start();
  return job;
}
