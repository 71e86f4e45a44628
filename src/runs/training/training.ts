import type { Curve } from '../../probes/curve';
import { sum } from '../../stats/series';
import { counted } from '../../text/units';
import type { ModelBytes } from '../../training/course';
import type { LearnerState } from '../../training/trainer';
import { isTuning, stepsOf } from '../../training/tuning';
import { joined } from '../grid/describe';
import { GridRun } from '../grid/grid-run';
import type { Result } from '../grid/results';
import { totalOf } from '../grid/schedule';
import type { Loan, ModelChoice } from '../host';
import { shortName } from '../models/listed';
import { recordOf, type ModelRecord } from '../models/record';
import { useNative, type NativeModel } from '../native';
import type { OpenProbes } from '../run';
import type { RunEntry, Saved } from '../store';
import { fresh, Work } from '../work';
import { checkpointSteps, isSameMember, kindOf, membersOf, modelName, recipeOf, testOf } from './plan';
import type { AnyRecipe, Member, TrainingPlan } from './plan';
import { adoptTask, assertHasItems, ownTaskOf } from '../../tasks/registry';

/** A model part of the way through its training, and how it did on the test that all seeds take. */
export interface Checkpoint extends Member {
  step: number;
  /** None before the first step, or in a study's file. */
  files?: ModelBytes;
  results: Result[];
  curves: Curve[];
}

export interface SeedProgress extends Member {
  losses: readonly number[];
  /** Without pauses. */
  seconds: number;
  /** The part of them that went on tests. */
  testSeconds?: number;
}

export interface TrainingHead {
  version: 1;
  plan: TrainingPlan;
  setup?: { backend: ModelRecord['backend']; parameters: number };
  /** What is being tuned, as it was first loaded. */
  base?: ModelRecord;
  seeds: SeedProgress[];
  /** The last model's, after as many steps as it has losses. */
  optimiser?: LearnerState;
  /** A long test's answers so far. */
  answered?: Member & { step: number; results: Result[] };
  /** The first release trained on while it tested this checkpoint. */
  latest?: Member & { step: number; files: ModelBytes };
}

export interface TrainingWorkers {
  openProbes: OpenProbes;
  onTrained?(recipe: AnyRecipe, last: Checkpoint): Promise<unknown>;
}

const TITLES = { tiny: 'Training', tuning: 'Tuning', study: 'Study' };
const SLICE_MS = 300;
/** The optimiser is stored this often, or more seldom the larger it is. */
const STORING = { leastMs: 2000, msAWeight: 0.01 };
/** A test that goes on has lost its activations, and so its probes. One shorter than this starts again. */
const LONG_TEST_MS = 60_000;

/** Trains each model of a plan in turn, and tests it at its checkpoints, on the weights where they stand. */
export class Training extends Work<TrainingHead, Checkpoint, never> {
  static readonly kind = 'training';
  readonly plan = { ...this.head.plan, recipe: adoptTask(this.head.plan.recipe) };
  /** Ahead of the head's, which go with its optimiser. */
  seeds = this.head.seeds;
  /** The test that is under way. */
  testing: (Member & { step: number; run: GridRun }) | undefined;
  /** While it waits for a model, which a stop need not. */
  private loading: Loan | undefined;
  private readonly planned = membersOf(this.plan).flatMap((member) =>
    checkpointSteps(this.plan, member).map((step) => ({ ...member, step })),
  );

  constructor(
    saved: Saved,
    private readonly workers: TrainingWorkers,
  ) {
    super(saved as Saved<TrainingHead, Checkpoint, never>);
  }

  static begin(plan: TrainingPlan): Saved {
    return fresh<TrainingHead>(Training.kind, { version: 1, plan, seeds: [] });
  }

  get latestBackend(): ModelRecord['backend'] | undefined {
    return this.head.setup?.backend;
  }

  get total(): number {
    return this.results.length + this.untested.length;
  }

  /** Of all its models. */
  get steps(): { done: number; total: number } {
    const total = sum(membersOf(this.plan).map((member) => stepsOf(recipeOf(this.plan, member))));
    return { done: sum(this.seeds.map(({ losses }) => losses.length)), total };
  }

  /** At the pace of the steps and of the tests so far. */
  get secondsLeft(): number | undefined {
    const { done, total } = this.steps;
    const [seconds, tests] = (['seconds', 'testSeconds'] as const).map((own) =>
      sum(this.seeds.map((seed) => seed[own] ?? 0)),
    );
    const asked = sum(this.results.map(({ results }) => results.length));
    const toAsk = sum(this.untested.map((own) => totalOf(testOf(this.plan, own, own.step))));
    const testsLeft = asked > 0 ? (tests * (toAsk - (this.testing?.run.results.length ?? 0))) / asked : 0;
    return done > 0 ? ((seconds - tests) * (total - done)) / done + testsLeft : undefined;
  }

  /** The test that is under way, as far as it has got. A tiny model's is over too soon to watch. */
  get partial(): Checkpoint | undefined {
    if (!this.testing?.run.results.length || this.testsAnywhere) return undefined;
    const { run, ...place } = this.testing;
    return { ...place, results: [...run.results], curves: [] };
  }

  /** Whether the step that it has reached has the checkpoint that it is to get. */
  get isTested(): boolean {
    const last = this.seeds.at(-1);
    return !last?.losses.length || !this.testsAnywhere || this.has(last, last.losses.length);
  }

  describe(): Pick<RunEntry, 'title' | 'detail'> {
    const { recipe, seeds, arms } = this.plan;
    const budget = isTuning(recipe) ? counted(recipe.examples, 'example') : counted(recipe.steps, 'step');
    const detail = joined(arms && counted(arms.length, 'arm'), budget, seeds > 1 && counted(seeds, 'seed'));
    return { title: `${TITLES[kindOf(this.plan)]} · ${arms ? studyName(recipe) : modelName(recipe)}`, detail };
  }

  override pause(): void {
    super.pause();
    if (!this.testsAnywhere) this.testing?.run.pause();
  }

  override async resume(): Promise<void> {
    await super.resume();
    if (this.status === 'running') await this.testing?.run.resume();
  }

  override stop(): void {
    super.stop();
    if (!this.testsAnywhere) this.testing?.run.stop();
    this.loading?.cancel();
  }

  protected async work(loan: Loan): Promise<void> {
    const done = () => {
      const { seeds, answered } = this.head;
      const asked = [...this.results, answered].map((own) => own?.results.length ?? 0);
      return sum([...asked, ...seeds.map(({ losses }) => losses.length)]);
    };
    assertHasItems(this.plan.recipe.task);
    await this.testLatest(loan);
    for (const member of membersOf(this.plan)) {
      const recipe = recipeOf(this.plan, member);
      if (this.has(member, stepsOf(recipe))) continue;
      if (!(await this.mayContinue())) return;
      this.loading = loan;
      const choice = await choiceFor(recipe, this.plan.backend);
      await useNative(loan, choice, { earlier: this.head.base, done }, (ready) => this.train(ready, member, recipe));
    }
  }

  /** A tiny model's test takes a moment, so it also gets one wherever it is paused or stopped. */
  private get testsAnywhere(): boolean {
    return kindOf(this.plan) === 'tiny';
  }

  private get untested() {
    return this.planned.filter((own) => !this.has(own, own.step));
  }

  private async testLatest(loan: Loan): Promise<void> {
    const { latest } = this.head;
    if (!latest || this.has(latest, latest.step)) return;
    const [{ seed, step, files }, recipe] = [latest, recipeOf(this.plan, latest)];
    const choice = await choiceFor(recipe, 'wasm', files);
    const tested = await useNative(loan, choice, {}, (ready) => this.test(ready, { seed }, step, files));
    if (!tested) return;
    this.record([tested.checkpoint], [], { latest: undefined });
    if (step === stepsOf(recipe)) await this.workers.onTrained?.(recipe, tested.checkpoint);
  }

  private async train(ready: NativeModel, member: Member, recipe: AnyRecipe): Promise<void> {
    const [{ engine, info }, { optimiser }] = [ready, this.head];
    const earlier = this.head.seeds.filter((own) => !isSameMember(own, member));
    // A study's file has no weights, so the model that it was cut at starts again.
    const begun = optimiser && this.head.seeds.find((own) => isSameMember(own, member));
    let { losses = [], seconds = 0, testSeconds = 0 } = begun ?? {};
    const show = (took = 0, isTest = false) => {
      [seconds, testSeconds] = [seconds + took, testSeconds + (isTest ? took : 0)];
      this.pace.add(took);
      this.seeds = [...earlier, { ...member, losses, seconds, testSeconds }];
      this.changed();
    };
    this.loading = undefined;
    const parameters = await engine.beginTraining(recipe, begun && { ...optimiser, losses }, ownTaskOf(recipe.task));
    const base = isTuning(recipe) ? (this.head.base ?? recordOf(info)) : undefined;
    this.record([], [], { setup: { backend: info.backend, parameters }, base });
    show();
    await this.started();

    const steps = checkpointSteps(this.plan, member);
    let stored = { step: losses.length, at: performance.now() };
    for (;;) {
      const [step, isHalted] = [losses.length, this.status !== 'running'];
      const isDue = !this.has(member, step) && (steps.includes(step) || (isHalted && step > 0 && this.testsAnywhere));
      const isStale = performance.now() - stored.at > Math.max(STORING.leastMs, STORING.msAWeight * parameters);
      if (step > stored.step && (isDue || isHalted || isStale)) {
        this.record([], [], { seeds: this.seeds, optimiser: await engine.optimiserState() });
        stored = { step, at: performance.now() };
      }
      if (!(isDue && this.testsAnywhere) && !(await this.mayContinue())) return;
      if (isDue) {
        const tested = await this.test(ready, member, step, step > 0 ? await engine.trainedFiles() : undefined);
        if (!tested) return;
        const { took, checkpoint } = tested;
        show(took, true);
        const isLast = step === stepsOf(recipe);
        const cleared = { seeds: this.seeds, answered: undefined, ...(isLast && { optimiser: undefined }) };
        this.record([checkpoint], [], isLast || this.head.answered ? cleared : undefined);
        if (!isLast) continue;
        await this.workers.onTrained?.(recipe, checkpoint);
        return;
      } else {
        const start = performance.now();
        losses = losses.concat(await engine.advance(steps.find((own) => own > step) ?? step, SLICE_MS));
        show((performance.now() - start) / 1000);
      }
    }
  }

  private has(member: Member, step: number): boolean {
    return this.results.some((own) => isSameMember(own, member) && own.step === step);
  }

  /** With the loop that runs every other model. Undefined if it was stopped. */
  private async test(ready: NativeModel, member: Member, step: number, files: ModelBytes | undefined) {
    const spec = testOf(this.plan, member, step);
    const lent: Loan = { borrower: '', isCancelled: false, cancel() {}, use: (_choice, _progress, job) => job(ready) };
    const { answered } = this.head;
    const results = answered && isSameMember(answered, member) && answered.step === step ? [...answered.results] : [];
    const run = new GridRun({ ...(await GridRun.begin(lent, spec)), results }, this.workers.openProbes);
    const began = performance.now();
    let storedAt = began;
    run.subscribe(() => {
      const now = performance.now();
      const isDue = now - (run.status === 'stopped' ? began : storedAt) >= LONG_TEST_MS;
      if (isDue) this.record([], [], { answered: { ...member, step, results: [...run.results] } });
      else this.changed();
      if (isDue) storedAt = now;
    });
    try {
      if (!this.testsAnywhere && !(await this.mayContinue())) return undefined;
      this.testing = { ...member, step, run };
      await run.goOn(lent);
      if (!run.isWhole) return undefined;
      const [start, curves] = [performance.now(), await run.curves(spec.experiment.position)];
      const took = run.progress.seconds + (performance.now() - start) / 1000;
      return { checkpoint: { ...member, step, files, results: run.results, curves }, took };
    } finally {
      this.testing = undefined;
      run.close();
    }
  }
}

const studyName = (recipe: AnyRecipe) =>
  joined(recipe.task, isTuning(recipe) ? shortName(recipe.model) : 'tiny models');

/** A tiny model is loaded as any other is, from the files of its first weights. */
async function choiceFor(
  recipe: AnyRecipe,
  backend: TrainingPlan['backend'],
  files?: ModelBytes,
): Promise<ModelChoice> {
  if (isTuning(recipe)) {
    const { model, bits, rank, layers } = recipe;
    return { experiment: { model, bits, backend, adapter: '' }, trains: { rank, layers } };
  }
  const { Blueprint } = await import('../../training/blueprint');
  const [blueprint, model] = [new Blueprint(recipe), modelName(recipe)];
  const source = { kind: 'bytes', name: model, files: files ?? blueprint.files(blueprint.initialWeights()) } as const;
  return { experiment: { model, bits: 32, backend, adapter: '' }, recipe, source, trains: 'all' };
}
