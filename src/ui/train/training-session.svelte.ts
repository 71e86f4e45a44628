import { isUnderWay, type JobStatus } from '../../runs/job';
import { trainedName } from '../../runs/grid/trained';
import { parsePlan, type TrainingPlan } from '../../runs/training/plan';
import { TrainingRun, type SeedRun, type TrainingCheckpoint } from '../../runs/training/training';
import { messageOf } from '../../text/errors';
import { starterRecipe } from '../../training/starters';
import type { Recipe } from '../../training/recipe';
import type { TrainingSetup } from '../../training/training.worker';
import { check } from '../checked';
import type { ModelShelf } from '../model-shelf.svelte';
import { settingLabel } from '../setup/labels';

/** The current training as the views see it. It is replaced whole on each change. */
export interface TrainingView {
  plan: TrainingPlan;
  status: JobStatus;
  setup?: TrainingSetup;
  seeds: readonly SeedRun[];
}

/** The Train view's state: the recipe being edited, and the last training. */
export class TrainingSession {
  draft = $state<TrainingPlan>({ recipe: starterRecipe(), seeds: 1, backend: 'auto' });
  view = $state.raw<TrainingView>();
  error = $state<string>();
  /** The names under which this training's models were saved. */
  kept = $state.raw<{ checkpoint: TrainingCheckpoint; name: string }[]>([]);
  readonly checked = $derived(check(() => parsePlan($state.snapshot(this.draft), settingLabel)));
  private run: TrainingRun | undefined;

  constructor(private readonly shelf: ModelShelf) {}

  get isBusy(): boolean {
    return isUnderWay(this.view?.status);
  }

  async start(): Promise<void> {
    if (this.isBusy) return;
    const { valid: plan, problem } = this.checked;
    this.error = problem;
    if (!plan) return;
    const onChange = () => {
      if (this.run !== run) return;
      this.view = { plan, status: run.status, setup: run.setup, seeds: run.seeds.map((seed) => ({ ...seed })) };
    };
    const run = (this.run = new TrainingRun(plan, { onChange, onTrained: (...model) => this.keep(...model) }));
    this.kept = [];
    onChange();
    await run.start();
    if (this.run === run) this.error = run.error ?? this.error;
  }

  pause(): void {
    this.run?.pause();
  }

  resume(): void {
    this.run?.resume();
  }

  stop(): void {
    this.run?.stop();
  }

  /** Saves the checkpoint in the browser, once, and returns its name there. Undefined if that failed. */
  async keep(recipe: Recipe, checkpoint: TrainingCheckpoint): Promise<string | undefined> {
    const earlier = this.kept.findLast((model) => model.checkpoint === checkpoint);
    if (earlier && this.shelf.savedAs(earlier.name)) return earlier.name;
    try {
      const name = await this.shelf.save(trainedName(recipe, checkpoint.step), recipe, checkpoint.files);
      this.kept = [...this.kept, { checkpoint, name }];
      return name;
    } catch (error) {
      this.error = `This browser could not save the model (${messageOf(error)}). Export it, to keep it.`;
      return undefined;
    }
  }
}
