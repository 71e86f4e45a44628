import type { EngineClient } from '../engine/engine-client';
import type { Observation } from '../probes/curve';
import type { AnyItem } from '../tasks/registry';
import { Job } from './job';
import { decodeRequest } from './requests';
import { observationOf, resultOf, type Result } from './results';
import { scheduledItems } from './schedule';
import { experimentCells, type Experiment } from './schema';

export interface Progress {
  done: number;
  total: number;
  /** Spent running, without pauses. */
  seconds: number;
  itemsPerMinute?: number;
  secondsLeft?: number;
}

/** More than a batch, so that the engine always has a next item whose prefix it can keep. */
const ITEMS_AHEAD = 80;

/**
 * Feeds an experiment's items to the engine, one step at a time, and collects the results. Pause and stop take
 * effect at once: the results of a step under way wait for resume, or are dropped.
 */
export class Run extends Job {
  readonly results: Result[] = [];
  private readonly total: number;
  private busyMs = 0;
  /** Where the first results arrived. The wait for them is mostly the shared prefix, which is no guide to the rest. */
  private warm: { done: number; seconds: number } | undefined;

  constructor(
    readonly experiment: Experiment,
    private readonly engine: Pick<EngineClient, 'reset' | 'step'>,
    private readonly onChange: (added: Observation[]) => void,
  ) {
    super();
    this.total = experimentCells(experiment).length * experiment.perCell;
  }

  get progress(): Progress {
    const [done, seconds] = [this.results.length, this.busyMs / 1000];
    const since = done === this.total ? { done: 0, seconds: 0 } : this.warm;
    if (!since || since.done === done) return { done, total: this.total, seconds };
    const perSecond = (done - since.done) / (seconds - since.seconds);
    return {
      done,
      total: this.total,
      seconds,
      itemsPerMinute: 60 * perSecond,
      secondsLeft: (this.total - done) / perSecond,
    };
  }

  protected onStatus(): void {
    this.onChange([]);
  }

  protected async work(): Promise<void> {
    const schedule = scheduledItems(this.experiment);
    const unanswered = new Map<string, AnyItem>();
    await this.engine.reset();
    while (this.results.length < this.total) {
      const added: AnyItem[] = [];
      while (unanswered.size < ITEMS_AHEAD) {
        const { value: item } = await schedule.next();
        if (!item) break;
        unanswered.set(item.id, item);
        added.push(item);
      }
      if (!(await this.mayContinue())) return;
      const start = performance.now();
      const completions = await this.engine.step(added.map((item) => decodeRequest(item, this.experiment)));
      this.busyMs += performance.now() - start;
      if (!(await this.mayContinue())) return;

      const observations = completions.map((completion) => {
        const item = unanswered.get(completion.id);
        if (!item) throw new Error(`The engine answered ${completion.id}, which it was not asked.`);
        unanswered.delete(item.id);
        const result = resultOf(item, completion, this.experiment);
        this.results.push(result);
        return observationOf(result, completion, this.experiment.task);
      });
      if (completions.length > 0) this.warm ??= { done: this.results.length, seconds: this.busyMs / 1000 };
      this.onChange(observations);
    }
  }
}
