import type { EngineClient } from '../inference/engine-client';
import type { Observation } from '../probes/curve';
import { Job } from './job';
import { ITEMS_AHEAD, Pace, type Progress } from './pace';
import { decodeRequest } from './grid/requests';
import { observationOf, resultOf, type Result } from './grid/results';
import {
  furtherItems,
  isInShard,
  itemCounts,
  ROUND_ITEMS,
  scheduledItems,
  totalOf,
  type Scheduled,
} from './grid/schedule';
import type { RunSpec } from './grid/spec';

/**
 * Feeds an experiment's items to the engine, one step at a time, and collects the results. Pause and stop take
 * effect at once: the results of a step under way wait for resume, or are dropped.
 */
export class Run extends Job {
  private readonly total: number;
  private readonly pace: Pace;

  /** Given the results and seconds of an earlier try, it adds to those results, and asks only the rest. */
  constructor(
    private readonly spec: RunSpec,
    private readonly engine: Pick<EngineClient, 'reset' | 'step'>,
    /** Hears the observations of the latest results. */
    private readonly onChange: (added: Observation[]) => void,
    readonly results: Result[] = [],
    seconds = 0,
  ) {
    super();
    this.total = totalOf(spec);
    this.pace = new Pace(seconds);
  }

  get progress(): Progress {
    return this.pace.progress(this.results.length, this.total);
  }

  protected onStatus(): void {
    this.onChange([]);
  }

  protected async work(): Promise<void> {
    const { spec, results } = this;
    const answered = new Set(results.map(({ order }) => order));
    const isWanted = ({ order }: Scheduled) => !answered.has(order) && isInShard(order, spec);
    const { even, all } = itemCounts(spec);
    await this.engine.reset();
    await this.answer(scheduledItems(spec), isWanted);
    for (let start = even; start < all && (await this.mayContinue()); start += ROUND_ITEMS) {
      await this.answer(furtherItems(spec, results, start), isWanted);
    }
  }

  private async answer(
    schedule: AsyncGenerator<Scheduled, void> | Generator<Scheduled, void>,
    isWanted: (item: Scheduled) => boolean,
  ): Promise<void> {
    const { experiment } = this.spec;
    const unanswered = new Map<string, Scheduled>();
    for (;;) {
      const added: Scheduled[] = [];
      while (unanswered.size < ITEMS_AHEAD && this.status !== 'stopped') {
        const { value: item } = await schedule.next();
        if (!item) break;
        if (!isWanted(item)) continue;
        unanswered.set(item.id, item);
        added.push(item);
      }
      if (unanswered.size === 0 || !(await this.mayContinue())) return;
      const requests = added.map((item) => decodeRequest(item, experiment));
      const completions = await this.pace.timed(this.engine.step(requests));
      if (!(await this.mayContinue())) return;

      const answers = completions.map((completion) => {
        const item = unanswered.get(completion.id);
        if (!item) throw new Error(`The engine answered ${completion.id}, which it was not asked.`);
        unanswered.delete(item.id);
        return { result: resultOf(item, completion, experiment), completion };
      });
      this.results.push(...answers.map(({ result }) => result));
      this.pace.reached(this.results.length);
      this.onChange(answers.map(({ result, completion }) => observationOf(result, completion, experiment.task)));
    }
  }
}
