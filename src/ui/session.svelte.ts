import type { EngineName } from '../inference/backends/backend';
import { endpointSchema } from '../inference/endpoint/address';
import type { Architecture } from '../model/architecture';
import { isHubId } from '../model/sources/model-id';
import { filesOf, type ModelSource } from '../model/sources/source';
import type { Position, Target } from '../probes/curve';
import { GridRun } from '../jobs/grid/grid-run';
import { presetExperiment, taskExperiment, withLayout, withTask } from '../experiments/presets';
import { parseExperiment, type Experiment } from '../experiments/experiment';
import { assertAskable, withUnseenTests, type RunSpec } from '../experiments/spec';
import { assertReadable, trainedExperiment } from '../experiments/trained';
import type { Host } from '../jobs/host';
import type { Alternative, LoadPhase } from '../jobs/host';
import { builtInSpec, exampleOf, type Example } from '../experiments/examples';
import { withoutIntervention } from '../experiments/interventions';
import { FIRST_MODEL } from '../experiments/models/embedded';
import type { RunEntry } from '../jobs/store';
import type { Benchmark } from '../jobs/timing/device-benchmark';
import { tunedExperiment, tuningIn } from '../experiments/tuning';
import { messageOf } from '../text/errors';
import { check, validOf } from './checked';
import { DeviceClock } from './device-clock.svelte';
import type { ModelShelf } from './model-shelf.svelte';
import { PageDesk } from './page-desk.svelte';
import { settingLabel } from './setup/labels';
import { workers } from './workers';
import { knownTask, type TaskName } from '../tasks/registry';
import { taskShelf } from './tasks/task-shelf.svelte';
import { remember } from './lasting.svelte';

/** The Run view's state: the settings being edited, whose model the other views share, and the run on show. */
export class Session extends PageDesk<GridRun> {
  draft = $state(presetExperiment());
  benchmark = $state.raw<Benchmark>();
  benchmarked = $state.raw<{ done: number; total: number }>();
  /** Where the page has turned to another model by itself. */
  substitution = $state.raw<Alternative>();
  /** Says that the settings came from a link. */
  isFromLink = $state(false);
  /** While the view looks for what it showed before, or starts its first picture. */
  isWelcoming = $state(false);
  /** Undefined until the user opens or closes them. */
  wantsSettings = $state<boolean>();
  private chosenTarget = $state<Target>();
  readonly clock = new DeviceClock();

  readonly checked = $derived.by(() =>
    check(() => {
      const tunedOn = this.shelf.tuningOf(this.draft.adapter);
      const experiment = withUnseenTests(parseExperiment($state.snapshot(this.draft), settingLabel), tunedOn);
      const { recipe } = this;
      const spec: RunSpec = { experiment, recipe, tunedOn, itemSet: taskShelf.itemSet(experiment.itemSet) };
      assertAskable(spec);
      taskShelf.assertHas(experiment.task);
      if (recipe) assertReadable(experiment, recipe);
      return spec;
    }),
  );
  /** What the figures show: the run, and before any run the grid that the settings would fill. */
  readonly spec = $derived.by(
    (): RunSpec => this.shown?.job.spec ?? (this.lastValid = this.checked.valid ?? this.lastValid),
  );

  /** The settings, with an automatic layout as the run on show has settled it for the same model and task. */
  readonly settled = $derived.by((): RunSpec | undefined => {
    const spec = this.checked.valid;
    const ran = this.shown?.job.spec.experiment;
    if (spec?.experiment.layout !== 'auto' || ran?.layout !== 'chat') return spec;
    const isSame = ran.model === spec.experiment.model && ran.task === spec.experiment.task;
    return isSame ? { ...spec, experiment: withLayout(spec.experiment, 'chat') } : spec;
  });

  /** Until the user chooses, a tiny model shows its type probe. Its failures follow from length, which leaves little for a correctness probe. */
  readonly target = $derived.by((): Target => {
    const { recipe, experiment } = this.spec;
    return this.chosenTarget ?? (recipe && experiment.types.length > 1 ? 'type' : 'correctness');
  });

  private readonly exampleOfSpec = $derived.by(() => exampleOf(this.spec.experiment));

  /** Of a folder that has just been picked. A press on Run is meant for that model. */
  private reading = Promise.resolve();
  private wantedExample: Example | undefined;
  private lastEndpoint = 'http://localhost:11434/v1';
  private lastValid: RunSpec = { experiment: presetExperiment() };

  constructor(
    readonly host: Host,
    readonly shelf: ModelShelf,
    isIdle: boolean,
  ) {
    super({
      view: 'run',
      name: 'Experiment',
      kind: GridRun.kind,
      host,
      isIdle,
      isSlowToRedo: ({ choice }) => !choice.recipe,
      open: (saved) => GridRun.open(saved, workers.openProbes),
      mayGoOn: ({ choice }) => shelf.isAtHand(choice),
      onShow: (run, isStored) => this.present(run, isStored),
    });
    const { source, tuning } = shelf.adapterFolder ?? {};
    if (tuning) this.draft = tunedExperiment({ ...tuning, model: shelf.firstModel });
    else this.chooseModel(shelf.firstModel);
    this.draft.adapter = source?.name ?? '';
    this.isWelcoming = !isIdle;
    if (isIdle) return;
    const left = remember(`run ${shelf.firstModel} ${this.draft.adapter}`, () => {
      // A refused address may hold a key.
      const { success: isSafe } = endpointSchema.optional().safeParse(this.draft.endpoint);
      const draft = isSafe ? this.draft : { ...this.draft, endpoint: '' };
      return { draft, target: this.chosenTarget, wantsSettings: this.wantsSettings };
    });
    if (!left || !knownTask(left.draft)) return;
    this.draft = left.draft;
    this.chosenTarget = left.target;
    this.wantsSettings = left.wantsSettings;
    this.isRecalled = true;
  }

  /** The one that is on show, or on its way. */
  get example(): Example | undefined {
    const isUnasked = this.shown ? this.shown.job.origin === 'first-picture' : this.isWelcoming || this.desk.isBusy;
    return isUnasked ? this.exampleOfSpec : undefined;
  }

  /** An example needs none, and a published table has none. */
  get showsSettings(): boolean {
    return this.wantsSettings ?? !(this.example ?? this.shown?.job.head.counts);
  }

  get backend(): Experiment['backend'] {
    return this.draft.backend;
  }

  get architecture(): Architecture | undefined {
    return this.isRemote ? undefined : this.shelf.architectureOf(this.draft.model, this.host);
  }

  /** The model is then a server's name for one, and nothing that the page has. */
  get isRemote(): boolean {
    return this.draft.endpoint !== undefined;
  }

  /** Undefined unless the model was trained here. */
  get recipe() {
    return this.isRemote ? undefined : this.shelf.recipeOf(this.draft.model);
  }

  /** The model's, as far as is known before it is loaded. */
  get engine(): EngineName {
    const { model } = this.draft;
    if (this.isRemote) return 'endpoint';
    const { planned } = this.host;
    if (planned?.name === model && planned.from !== 'endpoint') return planned.backend.engine;
    return this.shelf.isOnnx(model) ? 'transformers.js' : 'lengthwise';
  }

  /** The load that this view is waiting for. */
  get phase(): LoadPhase | undefined {
    return this.desk.isBusy ? this.host.phase : undefined;
  }

  get isTiny(): boolean {
    return this.recipe !== undefined;
  }

  /** The settings, on a pretrained model if theirs is a tiny one, which reads nothing but its own items. */
  get pretrainedDraft(): Experiment {
    return this.isTiny ? this.draftFor(this.shelf.qwen) : this.draft;
  }

  override async welcome(): Promise<void> {
    // Someone who serves a model has come for that one.
    await super.welcome(() => !this.shelf.folder && this.isTiny && this.checked.valid && this.start('first-picture'));
    if (!this.desk.isBusy || this.desk.shown) this.isWelcoming = false;
  }

  /** Work that has the model is stopped first, if the user agrees. */
  async showExample(example: Example): Promise<void> {
    const isWorking = this.host.isBusy && !(this.desk.isBusy && this.example && this.isTiny);
    if (isWorking && !confirm('Stop what is under way, and show the example? A run keeps what it has done.')) return;
    this.wantedExample = example;
    if (isWorking) this.host.stopBorrower();
    await this.halt();
    // Its turn comes once every other has ended.
    await this.host.borrow('Experiment', () => Promise.resolve()).ended;
    // A later click has taken its place.
    if (this.wantedExample !== example) return;
    this.wantsSettings &&= this.example ? true : undefined;
    this.desk.put();
    this.draft = builtInSpec(example.models[0].model, example.settings).experiment;
    await this.start('first-picture');
  }

  override halt(): Promise<void> {
    // Whatever comes next has no first picture to wait for, and needs its controls.
    this.isWelcoming = false;
    return super.halt();
  }

  /** A link sets everything, and runs by itself only where there is nothing to download. */
  async follow(link: Promise<unknown>, mayStart = true): Promise<void> {
    this.touch();
    await this.reporting('Cannot open the link', async () => {
      const [linked] = await Promise.all([link, this.shelf.loaded]);
      const { module, ...settings } = linked as { module?: unknown };
      const experiment = parseExperiment(settings, settingLabel);
      await this.setUp(() => experiment);
      this.isFromLink = true;
      if (typeof module === 'string' && experiment.ownTask && !taskShelf.named(experiment.task)) {
        taskShelf.offer(experiment.task, module);
        this.readLinkedCode();
      }
      if (mayStart && this.checked.valid?.recipe && !experiment.adapter) void this.start();
    });
  }

  /** Opens the editor on the code that a link brought for the chosen task. */
  readLinkedCode(): void {
    const linked = this.draft.task;
    const onuse = (task: TaskName) => task === linked || (this.draft = withTask(this.pretrainedDraft, task));
    taskShelf.editing = { code: taskShelf.offered(linked), from: 'a link', onuse };
  }

  /** Clears the view for new settings. The run that was on show stays in storage. */
  async setUp(settings: () => Experiment): Promise<void> {
    await this.halt();
    this.desk.put();
    this.wantsSettings = undefined;
    this.draft = settings();
  }

  chooseModel(model: string, wasTiny?: boolean): void {
    this.lastEndpoint = this.draft.endpoint ?? this.lastEndpoint;
    this.draft = this.draftFor(model, wasTiny);
    this.desk.report(undefined);
  }

  chooseEndpoint(): void {
    const draft = this.isTiny ? taskExperiment(this.draft.task) : withoutIntervention(this.draft);
    this.draft = { ...draft, endpoint: this.lastEndpoint, model: '', adapter: '', answerMode: 'free' };
    this.desk.report(undefined);
  }

  /** A model that was trained here brings its own settings. A tiny one's suit no other, and nor does a tuned adapter. */
  draftFor(model: string, wasTiny = this.isTiny): Experiment {
    const { task, backend, position, adapter } = this.draft;
    const recipe = this.shelf.recipeOf(model);
    const tuning = this.shelf.tuningOf(model);
    if (tuning) return { ...tunedExperiment(tuning, model), backend, position };
    const preset = recipe
      ? trainedExperiment(model, recipe)
      : wasTiny
        ? taskExperiment(task)
        : withoutIntervention(this.draft);
    // An endpoint's answers were free only because they had to be.
    const inTab = this.isRemote && !recipe && { endpoint: undefined, answerMode: taskExperiment(task).answerMode };
    // A stored run's layout was settled for its own model.
    const layout = !recipe && preset.layout === 'published' ? 'auto' : preset.layout;
    return {
      ...preset,
      ...inTab,
      model,
      layout,
      backend,
      position,
      ...(this.shelf.tuningOf(adapter) && { adapter: '' }),
    };
  }

  /** An adapter's folder goes over the chosen model, or over its own base if the chosen one is tiny. */
  useFolder(source: ModelSource, mustBeAdapter = false): Promise<void> {
    this.reading = this.reporting(`Cannot load ${source.name}`, async () => {
      const { isAdapter, readAdapterConfig } = await import('../model/sources/adapter-config');
      const files = await filesOf(source);
      const wasTiny = this.isTiny;
      if (mustBeAdapter || isAdapter(files)) {
        const base = (await readAdapterConfig(files)).base_model_name_or_path ?? '';
        const tuning = await tuningIn(files);
        this.shelf.addAdapter(source, tuning);
        if (!mustBeAdapter && tuning) this.chooseModel(source.name);
        else if (!mustBeAdapter && (wasTiny || isHubId(base))) this.chooseModel(isHubId(base) ? base : '');
        this.draft.adapter = source.name;
      } else {
        await this.shelf.addFolder(source);
        // The folder that a link or a run asked for keeps their settings.
        if (this.draft.model !== source.name || wasTiny || this.isRemote) this.chooseModel(source.name, wasTiny);
      }
    });
    return this.reading;
  }

  deleteModel(name: string): Promise<void> {
    return this.reporting(`Cannot delete ${name}`, async () => {
      await this.shelf.delete(name);
      if (this.shelf.has(name)) return;
      if (this.draft.model === name) this.chooseModel(FIRST_MODEL);
      if (this.draft.adapter === name) this.draft.adapter = '';
    });
  }

  /** Runs the settings, and if their quantized file cannot be had, runs them on the model that it was made from. */
  async runOrOriginal(experiment: Experiment): Promise<void> {
    await this.restartWith(experiment);
    const { alternative } = this.host;
    if (!alternative) return;
    this.substitution = alternative;
    await this.restartWith({ ...experiment, model: alternative.model });
    // If that cannot be had either, the next try should again be for the smaller file.
    if (this.host.failed === alternative.model && this.draft.model === alternative.model) this.draft = experiment;
  }

  async restartWith(experiment: Experiment): Promise<void> {
    await this.halt();
    this.draft = experiment;
    return this.start();
  }

  /** `spec` stands in for the settings. */
  start(origin?: RunEntry['origin'], spec?: RunSpec): Promise<void> {
    this.touch();
    // A run of the user's own has buttons there.
    if (!origin) this.wantsSettings = true;
    this.isFromLink = false;
    // A run that is resumed needs its questions, which may be a part of the chosen task's.
    taskShelf.keep(this.checked.valid?.experiment.task);
    return this.desk.start((loan) =>
      this.reading.then(() => GridRun.begin(loan, spec ?? validOf(this.checked), origin)),
    );
  }

  resume(): Promise<void> {
    const run = this.desk.shown;
    if (!run?.mustAskAgain) return this.desk.resume();
    return this.desk.start(() => Promise.resolve(GridRun.planned(run.spec, run.model)));
  }

  startBenchmark(): Promise<void> {
    return this.desk.borrow(async (loan) => {
      const { benchmarkDevice } = await import('../jobs/timing/device-benchmark');
      const benchmark = benchmarkDevice(
        loan,
        validOf(this.checked),
        (done, total) => (this.benchmarked = { done, total }),
      );
      this.benchmark = await benchmark.finally(() => (this.benchmarked = undefined));
    });
  }

  chooseTarget(target: Target): void {
    this.chosenTarget = target;
    this.showCurve(this.draft.position);
  }

  showCurve(position: Position): void {
    this.draft.position = position;
    this.desk.shown?.showCurve(position, this.target);
  }

  /** A stored run brings its settings. */
  private present({ spec: { experiment, itemSet, origin } }: GridRun, isStored: boolean): void {
    const isLeftAsItWas = this.isRecalled && this.isUntouched;
    if (itemSet) taskShelf.offerItems(itemSet);
    if (isStored && !isLeftAsItWas) this.wantsSettings = undefined;
    if (isStored && !origin && !isLeftAsItWas) this.draft = structuredClone(experiment);
    // Once the desk has told the view of this run, which the target depends on.
    queueMicrotask(() => this.showCurve(isLeftAsItWas ? this.draft.position : experiment.position));
  }

  private async reporting(failure: string, step: () => Promise<void>): Promise<void> {
    this.desk.report(undefined);
    await step().catch((error: unknown) => this.desk.report(`${failure}: ${messageOf(error)}`));
  }
}
