import type { EngineClient } from '../engine/engine-client';
import type { Observation } from '../probes/curve';
import type { Item } from '../tasks/premise-selection/generator';
import { messageOf } from '../text/errors';
import { decodeRequest } from './requests';
import { observationOf, resultOf, type Result } from './results';
import { scheduledItems } from './schedule';
import { experimentCells, type Experiment } from './schema';

export type RunStatus = 'running' | 'paused' | 'done' | 'stopped' | 'failed';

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
export class Run {
  readonly results: Result[] = [];
  status: RunStatus = 'running';
  error: string | undefined;
  private readonly total: number;
  private busyMs = 0;
  /** Where the first results arrived. The wait for them is mostly the shared prefix, which is no guide to the rest. */
  private warm: { done: number; seconds: number } | undefined;
  private wake: (() => void) | undefined;

  constructor(
    readonly experiment: Experiment,
    private readonly engine: Pick<EngineClient, 'reset' | 'step'>,
    private readonly onChange: (added: Observation[]) => void,
  ) {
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

  /** Resolves when the run has ended, however it ends. */
  async start(): Promise<void> {
    try {
      await this.loop();
      this.moveTo('done', ['running']);
    } catch (error) {
      if (this.status !== 'stopped') this.error = messageOf(error);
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

  private moveTo(status: RunStatus, from: RunStatus[]): void {
    if (!from.includes(this.status)) return;
    this.status = status;
    this.wake?.();
    this.onChange([]);
  }

  /** Waits out a pause, and tells whether to go on. */
  private async mayContinue(): Promise<boolean> {
    while (this.status === 'paused') await new Promise<void>((resolve) => (this.wake = resolve));
    return this.status === 'running';
  }

  private async loop(): Promise<void> {
    const schedule = scheduledItems(this.experiment);
    const unanswered = new Map<string, Item>();
    await this.engine.reset();
    while (this.results.length < this.total) {
      const added: Item[] = [];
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
        const result = resultOf(item, completion, this.experiment.answerMode);
        this.results.push(result);
        return observationOf(result, completion);
      });
      if (completions.length > 0) this.warm ??= { done: this.results.length, seconds: this.busyMs / 1000 };
      this.onChange(observations);
    }
  }
}
