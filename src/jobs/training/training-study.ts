import type { Checkpoint, SeedProgress } from '../../analysis/training-report';
import { joined } from '../../experiments/describe';
import { shortName } from '../../experiments/models/listed';
import type { ModelRecord } from '../../experiments/models/record';
import { totalOf } from '../../experiments/schedule';
import {
  armRecipes,
  checkpointSteps,
  isSameMember,
  kindOf,
  membersOf,
  modelName,
  testOf,
  type Member,
  type TrainingPlan,
} from '../../experiments/training-plan';
import { sum } from '../../stats/series';
import { adoptTask, assertHasItems } from '../../tasks/registry';
import { counted } from '../../text/units';
import { isTuning, stepsOf } from '../../training/tuning';
import type { Loan } from '../host';
import { fresh } from '../job';
import type { Pool } from '../pool';
import { isUnderWay, type RunEntry, type Saved } from '../store';
import type { StudyJob } from '../../analysis/study';
import { Study, type PendingJob } from '../study';
import { Training, type TrainingHead, type TrainingServices } from './training';
import type { TrainingSetup } from '../../training/setup';

export interface TrainingStudyHead {
  version: 2;
  plan: TrainingPlan;
  setup?: { backend: ModelRecord['backend']; parameters: number };
  /** What is being tuned, as it was first loaded. */
  base?: ModelRecord;
  /** The head of each of its trainings that has begun. */
  seeds: TrainingHead[];
}

export interface StudyServices extends TrainingServices {
  pool?: Pool;
}

/** In all the models that train at a time, whose optimisers are stored together. So none has two million. */
const POOLED_WEIGHTS = 3.9e6;
const weightsIn = ({ slots }: TrainingSetup) => slots[slots.length - 1].end;

const TITLES = { tiny: 'Training', tuning: 'Tuning', study: 'Study' };

/** The trainings of a plan, one for each arm and seed. They are stored together, and its results are all their checkpoints. */
export class TrainingStudy extends Study<TrainingStudyHead, Checkpoint, Member['arm'], Training> {
  static readonly kind = 'training';
  readonly plan = { ...this.head.plan, recipe: adoptTask(this.head.plan.recipe) };
  private readonly recipes = armRecipes(this.plan).map(adoptTask);
  private readonly planned = membersOf(this.plan).flatMap((member) =>
    checkpointSteps(this.plan, member).map((step) => ({ ...member, step })),
  );
  /** By planned test. */
  private readonly testSizes = new Map<object, number>();
  private isLoaded = false;
  /** When its time was last counted, while a training runs. */
  private countedAt: number | undefined;

  constructor(
    saved: Saved,
    private readonly services: StudyServices,
  ) {
    super(saved as Saved<TrainingStudyHead, Checkpoint, never>);
    for (const { arm, seed } of this.head.seeds) this.add({ arm, seed, job: this.trainingOf({ arm, seed }) });
  }

  static begin(plan: TrainingPlan, origin?: RunEntry['origin']): Saved<TrainingStudyHead, never, never> {
    return fresh<TrainingStudyHead>(TrainingStudy.kind, { version: 2, plan, seeds: [] }, origin);
  }

  /** In the order of its plan, whichever began first. */
  get trainings(): Training[] {
    return membersOf(this.plan).flatMap(({ arm, seed }) => this.jobOf(arm, seed) ?? []);
  }

  /** In the order of its plan, whichever ended first. */
  get checkpoints(): Checkpoint[] {
    return membersOf(this.plan).flatMap((member) => this.checkpointsOf(member));
  }

  get seeds(): SeedProgress[] {
    return this.trainings.map(({ live }) => live);
  }

  get latestBackend(): ModelRecord['backend'] | undefined {
    return this.head.setup?.backend;
  }

  get total(): number {
    return this.results.length + this.untested.length;
  }

  override get obstacle(): string | undefined {
    return !this.plan.arms && this.head.seeds.some(({ hasDiverged }) => hasDiverged)
      ? 'It diverged, and would again. Start again with a lower learning rate.'
      : undefined;
  }

  /** What it lacks, or what going on would lose. */
  get caveat(): string | undefined {
    const lost = this.trainings.flatMap(({ isGivenUp, head: { arm = 0, seed } }) =>
      isGivenUp ? `${this.plan.arms?.[arm].name ?? ''}, seed ${seed}` : [],
    );
    if (lost.length > 0)
      return `Left out, since their training diverged: ${lost.join('; ')}. Try a lower learning rate.`;
    return !this.obstacle && this.trainings.some((training) => training.mustStartAgain && !isUnderWay(training.status))
      ? 'A study’s file has no weights, so a model that was interrupted trains again from its first step.'
      : undefined;
  }

  /** Of all its models. */
  get steps(): { done: number; total: number } {
    const total = this.plan.seeds * sum(this.recipes.map(stepsOf));
    return { done: sum(this.seeds.map(({ losses }) => losses.length)), total };
  }

  /** At the pace of the steps and of the tests so far. */
  get secondsLeft(): number | undefined {
    const { done, total } = this.steps;
    if (done === 0) return undefined;
    const running = this.trainings.filter(({ status }) => isUnderWay(status));
    const testSeconds = sum(this.seeds.map((seed) => seed.testSeconds ?? 0));
    const stepSeconds = sum(this.seeds.map(({ seconds }) => seconds)) - testSeconds;
    const asked = sum(this.results.map(({ results }) => results.length));
    const toAsk =
      sum(this.untested.map((test) => this.sizeOf(test))) -
      sum(running.map(({ testing }) => testing?.run.results.length ?? 0));
    const left = (stepSeconds * (total - done)) / done + (asked > 0 ? (testSeconds * toAsk) / asked : 0);
    return left / Math.max(1, running.length);
  }

  /** A test that is under way, as far as it has got. */
  get partial(): Checkpoint | undefined {
    return this.trainings.map(({ partial }) => partial).find(Boolean);
  }

  describe(): Pick<RunEntry, 'title' | 'detail'> {
    const { recipe, seeds, arms } = this.plan;
    const budget = isTuning(recipe) ? counted(recipe.examples, 'example') : counted(recipe.steps, 'step');
    const detail = joined(arms && counted(arms.length, 'arm'), budget, seeds > 1 && counted(seeds, 'seed'));
    const name = arms
      ? joined(
          [...new Set(this.recipes.map(({ task }) => task))].join(', '),
          isTuning(recipe) ? shortName(recipe.model) : 'tiny models',
        )
      : modelName(recipe);
    return { title: `${TITLES[kindOf(this.plan)]} · ${name}`, detail };
  }

  protected override execute(loan: Loan): Promise<void> {
    for (const { task } of this.recipes) assertHasItems(task);
    this.isLoaded = false;
    return super.execute(loan);
  }

  protected pending(): PendingJob<Member['arm'], Training>[] {
    return membersOf(this.plan)
      .filter(({ arm, seed }) => !this.jobOf(arm, seed)?.isWhole)
      .map((member) => ({
        arm: member.arm,
        seed: member.seed,
        open: (_, threads) => this.trainingOf(member, threads),
      }));
  }

  /** Larger models fill the cores or the GPU by themselves, and would fill the memory together. */
  protected override async pool(): Promise<Pool | undefined> {
    if (this.plan.backend === 'webgpu') return undefined;
    const { TinySetup } = await import('../../training/tiny-setup');
    const weights = Math.max(
      ...this.recipes.map((recipe) => (isTuning(recipe) ? Infinity : weightsIn(new TinySetup(recipe)))),
    );
    const { pool } = this.services;
    return pool && { ...pool, size: Math.min(pool.size, Math.floor(POOLED_WEIGHTS / weights)) };
  }

  protected follow({ job: training }: StudyJob<Member['arm'], Training>): void {
    this.countTime();
    const added = training.results.slice(this.checkpointsOf(training.head).length);
    const changes: Partial<TrainingStudyHead> = {};
    const stored = this.head.seeds.find((head) => isSameMember(head, training.head));
    if (training.loaded && training.head !== stored) changes.seeds = this.trainings.map(({ head }) => head);
    if (training.loaded && !this.isLoaded) {
      this.isLoaded = true;
      const { model, parameters } = training.loaded;
      changes.setup = { backend: model.backend, parameters };
      if (isTuning(training.recipe)) changes.base = this.head.base ?? model;
      void this.started();
    }
    const hasChanges = Object.keys(changes).length > 0;
    if (added.length > 0 || hasChanges) this.record(added, [], hasChanges ? changes : undefined);
    else this.changed();
  }

  /** Trainings that run side by side count once. */
  private countTime(): void {
    const now = performance.now();
    if (this.countedAt !== undefined) this.pace.add((now - this.countedAt) / 1000);
    this.countedAt = this.jobs.some(({ job }) => job.status === 'running' && job.loaded) ? now : undefined;
  }

  private sizeOf(test: Member & { step: number }): number {
    const size = this.testSizes.get(test) ?? totalOf(testOf(this.plan, test, test.step));
    this.testSizes.set(test, size);
    return size;
  }

  private checkpointsOf(member: Member): Checkpoint[] {
    return this.results.filter((checkpoint) => isSameMember(checkpoint, member));
  }

  private get untested() {
    return this.planned.filter(
      (test) =>
        !this.jobOf(test.arm, test.seed)?.isGivenUp && !this.checkpointsOf(test).some(({ step }) => step === test.step),
    );
  }

  private trainingOf(member: Member, threads?: number): Training {
    const head = this.head.seeds.find((begun) => isSameMember(begun, member)) ?? { ...member, losses: [], seconds: 0 };
    return new Training(head, this.checkpointsOf(member), {
      ...this.services,
      plan: this.plan,
      base: this.head.base,
      threads,
      otherLosses: sum(this.head.seeds.map(({ losses }) => losses.length)),
    });
  }
}
