import type { Inspection } from '../../inference/inspector';
import type { Engine } from '../../inference/engine';
import type { EngineClient } from '../../inference/engine-client';
import type { Spelled } from '../../model/tokenizer';
import type { Capture } from '../../probes/lab/store';
import { Job } from '../job';
import { ITEMS_AHEAD, Pace, type Progress } from '../pace';
import { Examination, type LabResult } from './examination';
import type { ItemFacts, LabItem } from './items';

/** An item that was not asked, since its prompt would have had to be cut. */
export type Flagged = Pick<ItemFacts, 'id' | 'set' | 'question'> & { problem: string };

export type LabEngine = Pick<Engine | EngineClient, 'reset' | 'encode' | 'examine'>;

/** Answers the items, and follows each answer with its examination while the prompt is still in the engine's cache. */
export class LabRun extends Job {
  private readonly pace: Pace;
  /** Those that no earlier try answered. */
  private readonly items: LabItem[];
  private readonly earlier: number;
  private readonly unanswered = new Map<string, { item: LabItem; prompt: Spelled; gold: Spelled }>();
  /** By the id of each of their inspections. */
  private readonly examinations = new Map<string, Examination>();
  private asked = 0;

  constructor(
    items: LabItem[],
    private readonly engine: LabEngine,
    /** Hears the new results' activations, in the order of `results`. */
    private readonly onChange: (added: Capture[]) => void,
    readonly results: LabResult[],
    readonly flagged: Flagged[],
    seconds: number,
  ) {
    super();
    const ended = new Set([...results, ...flagged].map(({ id }) => id));
    this.items = items.filter(({ facts }) => !ended.has(facts.id));
    this.earlier = ended.size;
    this.pace = new Pace(seconds);
  }

  get progress(): Progress {
    return this.pace.progress(this.results.length, this.earlier + this.items.length - this.flagged.length);
  }

  private get ended(): number {
    return this.results.length + this.flagged.length - this.earlier;
  }

  protected onStatus(): void {
    this.onChange([]);
  }

  protected async work(): Promise<void> {
    await this.engine.reset({ captures: false });
    let inspections: Inspection[] = [];
    while (this.ended < this.items.length) {
      const requests = (await this.admit()).map(({ request }) => request);
      if (!(await this.mayContinue())) return;
      const { completions, traces } = await this.pace.timed(this.engine.examine(requests, inspections));
      if (!(await this.mayContinue())) return;

      inspections = completions.flatMap((completion) => {
        const asked = this.unanswered.get(completion.id);
        if (!asked) throw new Error(`The engine answered ${completion.id}, which it was not asked.`);
        this.unanswered.delete(completion.id);
        const examination = new Examination(asked.item, asked, completion);
        for (const { id } of examination.inspections) this.examinations.set(id, examination);
        return examination.inspections;
      });
      const outcomes = traces.flatMap((trace) => this.examinations.get(trace.id)?.take(trace) ?? []);
      for (const { id } of traces) this.examinations.delete(id);
      this.results.push(...outcomes.map(({ result }) => result));
      this.pace.reached(this.results.length);
      this.onChange(outcomes.map(({ capture }) => capture));
    }
  }

  /** The next items that fit the model's context. The others are flagged. */
  private async admit(): Promise<LabItem[]> {
    const next = this.items.slice(this.asked, this.ended + ITEMS_AHEAD);
    if (next.length === 0) return [];
    this.asked += next.length;
    const encoded = await this.engine.encode(next.map(({ request, gold }) => ({ request, gold: gold.text })));
    const admitted: LabItem[] = [];
    for (const [index, item] of next.entries()) {
      const { id, set, question } = item.facts;
      const spelled = encoded[index];
      if ('problem' in spelled) {
        this.flagged.push({ id, set, question, problem: spelled.problem });
      } else {
        this.unanswered.set(id, { item, ...spelled });
        admitted.push(item);
      }
    }
    return admitted;
  }
}
