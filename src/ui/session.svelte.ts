import type { Architecture } from '../model/architecture';
import { isAdapter, readAdapterConfig } from '../model/sources/adapter-config';
import { isHubId } from '../model/sources/model-id';
import { filesOf, type ModelSource } from '../model/sources/source';
import { DeviceBenchmark } from '../runs/timing/device-benchmark';
import { FIRST_MODEL } from '../runs/models/embedded';
import { isUnderWay } from '../runs/job';
import type { RunStatus } from '../runs/work';
import { listedModel, QWEN } from '../runs/models/listed';
import { OpenRun } from '../runs/grid/grid-run';
import type { Progress } from '../runs/pace';
import { presetExperiment, taskExperiment } from '../runs/grid/presets';
import type { Result } from '../runs/grid/results';
import { parseExperiment, type Experiment } from '../runs/grid/schema';
import type { RunEntry } from '../formats/storage/database';
import { ChangedElsewhere } from '../runs/journal';
import { dropFirstPictures, readRun } from '../formats/storage/stored-runs';
import { assertAskable, type RunSpec } from '../runs/grid/spec';
import { assertReadable, trainedExperiment } from '../runs/grid/trained';
import type { Position, Target } from '../probes/curve';
import { messageOf } from '../text/errors';
import { check } from './checked';
import type { ModelShelf } from './model-shelf.svelte';
import { DeviceClock } from './device-clock.svelte';
import { ModelState, type Alternative, type ReadyModel } from './model-state.svelte';
import { earlierRun, rememberShown } from './runs/earlier-run';
import type { ItemShelf } from './runs/item-shelf.svelte';
import { settingLabel } from './setup/labels';

/** A run as the views see it. It is replaced whole on each change, a new curve included. */
export interface RunView {
  open: OpenRun;
  spec: RunSpec;
  status: RunStatus;
  progress: Progress;
  results: readonly Result[];
}

/** Its results stay the same list until there are more, so that figures are not drawn for nothing. */
export function viewOf(open: OpenRun, last?: RunView): RunView {
  const { spec, status, progress, results } = open;
  const isSame = last?.open === open && last.results.length === results.length;
  return { open, spec, status, progress, results: isSame ? last.results : [...results] };
}

export type BenchmarkView = Pick<DeviceBenchmark, 'model' | 'status' | 'rows' | 'done' | 'total'>;

/** The Run view's state: the settings being edited, the model, and the run on show. */
export class Session {
  draft = $state(presetExperiment());
  run = $state.raw<RunView>();
  benchmark = $state.raw<BenchmarkView>();
  error = $state<string>();
  /** Where the page has turned to another model by itself. */
  substitution = $state.raw<Alternative>();
  /** Says that the settings came from a link. */
  isFromLink = $state(false);
  target = $state<Target>('correctness');
  /** The view that has the model. The engine does one job at a time. */
  borrower = $state<'Probes' | 'Lessons' | 'Inspect'>();
  readonly model: ModelState;
  readonly clock = new DeviceClock();

  readonly checked = $derived.by(() =>
    check(() => {
      const spec = this.specOf(parseExperiment($state.snapshot(this.draft), settingLabel));
      assertAskable(spec);
      if (spec.recipe) assertReadable(spec.experiment, spec.recipe);
      return spec;
    }),
  );

  /** What the figures show: the run, and before any run the grid that the settings would fill. */
  readonly spec = $derived.by((): RunSpec => this.run?.spec ?? (this.lastValid = this.checked.valid ?? this.lastValid));

  /** While it looks for a run that was cut off. */
  private isLookingBack = $state(false);
  private lastValid: RunSpec = { experiment: presetExperiment() };
  private benchmarking: DeviceBenchmark | undefined;
  private ended = Promise.resolve();

  constructor(
    readonly shelf: ModelShelf,
    readonly itemSets: ItemShelf,
    /** Until the user has asked for something, the view starts by itself. */
    private mayGreet: boolean,
  ) {
    this.model = new ModelState(shelf);
    this.chooseModel(shelf.firstModel);
    this.draft.adapter = shelf.adapterFolder?.name ?? '';
  }

  get isBusy(): boolean {
    const isWorking = isUnderWay(this.run?.status) || isUnderWay(this.benchmark?.status);
    return isWorking || this.borrower !== undefined || this.model.phase !== undefined;
  }

  /** Whether leaving the page would lose results. */
  get hasUnkept(): boolean {
    return Boolean(this.run?.open.trouble ?? this.run?.open.unkept) && !this.spec.recipe;
  }

  /** For the views that need some pretrained model. */
  get qwen(): string {
    return this.model.heldQwen ?? QWEN.id;
  }

  /** The chosen pretrained model's. For a Hub model off the list, once the engine has looked at it. */
  get architecture(): Architecture | undefined {
    const { draft, shelf, model } = this;
    if (model.planned?.name === draft.model) return model.planned.architecture;
    return draft.model === shelf.folder?.source.name
      ? shelf.folderArchitecture
      : listedModel(draft.model)?.architecture;
  }

  get isStarting(): boolean {
    return this.isLookingBack || (!this.run && this.model.phase !== undefined && !this.isLoadingPretrained);
  }

  get isLoadingPretrained(): boolean {
    return this.model.phase !== undefined && !this.shelf.recipeOf(this.draft.model);
  }

  /** Goes on with a run that was cut off, or else draws the first picture. Neither downloads a model. */
  async greet(): Promise<void> {
    if (!this.mayGreet) return;
    this.isLookingBack = true;
    const [earlier] = await Promise.all([earlierRun('run'), this.shelf.loaded]);
    this.isLookingBack = false;
    if (!this.takeGreeting()) return;
    if (earlier) {
      await this.show(earlier.id);
      if (earlier.wasCut && this.run)
        await ((await this.model.isAtHand(this.spec)) ? this.resume() : this.run.open.setAside());
      // Someone who serves a model has come for that one.
    } else if (!this.shelf.folder && this.shelf.recipeOf(this.draft.model))
      await this.start({ origin: 'first-picture' });
  }

  /** A link sets everything, and runs by itself only where there is nothing to download. */
  async follow(link: Promise<unknown>): Promise<void> {
    this.takeGreeting();
    await this.reporting('Cannot open the link', async () => {
      const [settings] = await Promise.all([link, this.shelf.loaded, this.itemSets.loaded]);
      const experiment = parseExperiment(settings, settingLabel);
      await this.setUp(() => experiment);
      this.isFromLink = true;
      if (this.checked.valid?.recipe && !experiment.adapter) await this.start();
    });
  }

  /** Clears the view for new settings. The run that was on show stays in storage. */
  async setUp(settings: () => Experiment): Promise<void> {
    this.takeGreeting();
    await this.halt();
    this.close();
    this.draft = settings();
  }

  /** Puts a stored run on show, with its settings. */
  show(id: string): Promise<void> {
    this.takeGreeting();
    return this.reporting('Cannot open the run', async () => {
      if (this.run?.open.id === id && this.isBusy) return;
      await this.halt();
      const open = this.opened(await readRun(id));
      const { experiment, itemSet, origin } = open.spec;
      if (itemSet) this.itemSets.offer(itemSet);
      if (!origin) this.draft = structuredClone(experiment);
      this.replaceRun(open);
    });
  }

  /** Takes the run off show. It stays in storage. */
  close(): void {
    this.run?.open.close();
    this.run = undefined;
    rememberShown('run', undefined);
  }

  chooseModel(model: string, wasTiny?: boolean): void {
    this.draft = this.draftFor(model, wasTiny);
  }

  /** A tiny model brings its own settings, which suit no other. */
  draftFor(model: string, wasTiny = this.shelf.recipeOf(this.draft.model) !== undefined): Experiment {
    const { task, backend, position } = this.draft;
    const recipe = this.shelf.recipeOf(model);
    const preset = recipe ? trainedExperiment(model, recipe) : wasTiny ? taskExperiment(task) : this.draft;
    return { ...preset, model, backend, position };
  }

  /** An adapter's folder goes over the chosen model, or over its own base if the chosen one is tiny. */
  useFolder(source: ModelSource, mustBeAdapter = false): Promise<void> {
    return this.reporting(`Cannot load ${source.name}`, async () => {
      const files = await filesOf(source);
      const wasTiny = this.shelf.recipeOf(this.draft.model) !== undefined;
      if (mustBeAdapter || isAdapter(files)) {
        const base = (await readAdapterConfig(files)).base_model_name_or_path ?? '';
        if (!mustBeAdapter && (wasTiny || isHubId(base))) this.chooseModel(isHubId(base) ? base : '');
        this.shelf.adapterFolder = source;
        this.draft.adapter = source.name;
      } else {
        await this.shelf.addFolder(source);
        this.chooseModel(source.name, wasTiny);
      }
    });
  }

  deleteModel(name: string): Promise<void> {
    return this.reporting(`Cannot delete ${name}`, async () => {
      await this.shelf.delete(name);
      if (this.draft.model === name) this.chooseModel(FIRST_MODEL);
    });
  }

  /** Ends what is under way, and runs the model. */
  runModel(model: string): Promise<void> {
    this.chooseModel(model);
    return this.restartWith(this.draft);
  }

  /** Runs the settings, and if their quantized file cannot be had, runs them on the model that it was made from. */
  async runOrOriginal(experiment: Experiment): Promise<void> {
    await this.restartWith(experiment);
    const { alternative } = this.model;
    if (!alternative) return;
    this.substitution = alternative;
    await this.restartWith({ ...experiment, model: alternative.model });
  }

  async restartWith(experiment: Experiment, options?: Parameters<Session['start']>[0]): Promise<void> {
    this.takeGreeting();
    await this.halt();
    this.draft = experiment;
    return this.start(options);
  }

  /** Loads the model if need be, and runs the draft. The last run stays on show until the new one starts. */
  start({
    shard,
    origin,
    isKept = true,
  }: Pick<RunSpec, 'shard'> & Pick<RunEntry, 'origin'> & { isKept?: boolean } = {}): Promise<void> {
    return this.withDraft(async (drafted) => {
      const spec = { ...drafted, shard };
      let open: OpenRun | undefined;
      await this.model.work(spec, ({ engine, info }) => {
        if (!open) {
          const begun: OpenRun = OpenRun.begin(spec, info, () => this.publish(begun), { isKept, origin });
          this.replaceRun((open = begun));
        }
        return open.runOn(engine, info);
      });
      if (origin && open?.id) await dropFirstPictures('run', open.id).catch(() => undefined);
    });
  }

  /** Goes on with the run on show, after a pause or a break, with `further` more items than it had. */
  async resume(further = 0): Promise<void> {
    const open = this.run?.open;
    if (open?.status === 'paused') return open.resume();
    if (!open) return;
    return this.exclusively(async () => {
      try {
        await open.claim();
      } catch (error) {
        if (!(error instanceof ChangedElsewhere) || !open.id) throw error;
        this.replaceRun(this.opened(await readRun(open.id)));
        throw new Error('Another tab has added to this run. It is now up to date here.', { cause: error });
      }
      const ask = ({ engine, info }: ReadyModel) => open.runOn(engine, info);
      if (further > 0) open.addFurther(further);
      await this.model.work(open.spec, ask, open.model).finally(() => open.yield());
    });
  }

  startBenchmark(): Promise<void> {
    return this.withDraft((spec) =>
      this.model.work(spec, async ({ engine, info }) => {
        const publish = () => {
          const { model, status, rows, done, total } = job;
          if (this.benchmarking === job) this.benchmark = { model, status, rows: [...rows], done, total };
        };
        const job = (this.benchmarking = new DeviceBenchmark(info, spec, engine, publish));
        publish();
        await job.start();
        return job;
      }),
    );
  }

  /** Keeps the model for another view's work. */
  async lend(borrower: Session['borrower'], work: () => Promise<void>): Promise<void> {
    this.borrower = borrower;
    try {
      await work();
    } finally {
      this.borrower = this.error = undefined;
    }
  }

  pause(): void {
    this.run?.open.job?.pause();
  }

  stop(): void {
    if (this.model.phase) this.model.release();
    else for (const job of [this.run?.open.job, this.benchmarking]) job?.stop();
  }

  /** Stops this view's work, and waits for its end. */
  async halt(): Promise<void> {
    if (!this.borrower) this.stop();
    await this.ended;
  }

  showCurve(target: Target, position: Position): void {
    this.target = target;
    this.draft.position = position;
    this.run?.open.curves?.show(position, target);
  }

  specOf(experiment: Experiment): RunSpec {
    return {
      experiment,
      recipe: this.shelf.recipeOf(experiment.model),
      itemSet: this.itemSets.named(experiment.itemSet),
    };
  }

  private takeGreeting(): boolean {
    const { mayGreet } = this;
    this.mayGreet = false;
    return mayGreet;
  }

  private withDraft(work: (spec: RunSpec) => Promise<void>): Promise<void> {
    return this.exclusively(() => {
      const { valid: spec, problem } = this.checked;
      return spec ? work(spec) : Promise.reject(new Error(problem));
    });
  }

  private exclusively(work: () => Promise<void>): Promise<void> {
    this.takeGreeting();
    if (this.borrower) this.error = `The ${this.borrower} view is using the model. Stop its run first.`;
    if (this.isBusy) return Promise.resolve();
    [this.error, this.isFromLink] = [undefined, false];
    return (this.ended = work().catch((error: unknown) => void (this.error = messageOf(error))));
  }

  private opened(saved: ConstructorParameters<typeof OpenRun>[0]): OpenRun {
    const open = new OpenRun(saved, () => this.publish(open));
    return open;
  }

  private replaceRun(open: OpenRun): void {
    this.close();
    this.run = viewOf(open);
    rememberShown('run', open.id);
    this.showCurve(this.target, open.spec.experiment.position);
  }

  private publish(open: OpenRun): void {
    if (this.run?.open === open) this.run = viewOf(open, this.run);
  }

  private async reporting(failure: string, step: () => Promise<void>): Promise<void> {
    this.error = undefined;
    await step().catch((error: unknown) => (this.error = `${failure}: ${messageOf(error)}`));
  }
}
