import { isUnderWay } from '../../runs/job';
import type { RunStatus } from '../../runs/work';
import { DEFAULT_FOCUS, type Focus } from '../../runs/lab/analyses';
import type { LabResult } from '../../runs/lab/examination';
import { assertStoreFits, Lab, type LabHead } from '../../runs/lab/lab';
import type { PathwayPanel } from '../../formats/lab-file';
import type { PlannedSet } from '../../runs/lab/items';
import { assertRunnable, itemCount, planLab, type LabPlan, type LabSource } from '../../runs/lab/plan';
import { LAB_DEFAULTS, parseLabSettings, TINY_PER_SET, type LabSettings } from '../../runs/lab/settings';
import { shortName } from '../../runs/models/listed';
import type { Progress } from '../../runs/pace';
import { readStored, type RunEntry, type Stored } from '../../formats/storage/database';
import { dropFirstPictures } from '../../formats/storage/stored-runs';
import { openLabProbes } from '../../probes/lab/lab-client';
import type { ModelShape } from '../../probes/lab/places';
import { SCORER_VERSION } from '../../tasks/scoring/stated';
import { messageOf } from '../../text/errors';
import { check } from '../checked';
import { download } from '../downloads';
import { earlierRun, rememberShown } from '../runs/earlier-run';
import type { Session } from '../session.svelte';
import { settingLabel } from '../setup/labels';
import type { SetShelf } from './set-shelf.svelte';

/** The current run as the view sees it. It is replaced whole on each change, a new fit included. */
export interface LabView {
  lab: Lab;
  status: RunStatus;
  progress: Progress;
  results: readonly LabResult[];
}

type OwnSettings = Omit<LabSettings, 'model' | 'adapter' | 'bits' | 'backend'>;

const MAX_EARLIER_PANELS = 3;

const choiceOf = ({ settings, recipe }: Pick<LabHead, 'settings' | 'recipe'>) => ({ experiment: settings, recipe });

/** The Probes view's state. The model, and the choice of it, are the Run view's. */
export class LabSession {
  draft = $state<OwnSettings>(structuredClone(LAB_DEFAULTS));
  tinyPerSet = $state(TINY_PER_SET);
  focus = $state<Focus>({ ...DEFAULT_FOCUS });
  view = $state.raw<LabView>();
  /** Other models' pathways, from earlier runs or from files. */
  earlierPanels = $state.raw<PathwayPanel[]>([]);
  error = $state<string>();
  isStarting = $state(false);
  /** The first picture is no finding to keep. */
  private isFirstPicture = false;
  private attempt = 0;

  constructor(
    readonly session: Session,
    /** For a pretrained model. A tiny one has its own task. */
    readonly sets: SetShelf,
    private mayGreet: boolean,
  ) {}

  get recipe() {
    return this.session.shelf.recipeOf(this.session.draft.model);
  }

  get sources(): LabSource[] {
    return this.recipe ? [{ kind: 'task', task: this.recipe.task }] : this.sets.chosen;
  }

  get shape(): ModelShape | undefined {
    return this.recipe ?? this.session.architecture;
  }

  get checked() {
    return check(() => {
      const { model, adapter, bits, backend } = this.session.draft;
      const own = { ...$state.snapshot(this.draft), ...(this.recipe && { perSet: this.tinyPerSet }) };
      const settings = parseLabSettings({ ...own, model, adapter, bits, backend }, settingLabel);
      assertRunnable(this.sources, settings, this.recipe);
      if (this.shape) assertStoreFits(this.shape, settings.sites, itemCount(this.sources, settings.perSet));
      return settings;
    });
  }

  get isBusy(): boolean {
    return (
      this.session.borrower === 'Probes' &&
      (this.isStarting || isUnderWay(this.view?.status) || this.session.model.phase !== undefined)
    );
  }

  /** Whether leaving the page would lose results. */
  get hasUnkept(): boolean {
    return Boolean(this.view?.lab.trouble ?? this.view?.lab.unkept) && !this.recipe;
  }

  /** Goes on with a run that was cut off, or else draws the first picture. Neither downloads a model. */
  async greet(): Promise<void> {
    if (!this.mayGreet) return;
    this.mayGreet = false;
    const [earlier] = await Promise.all([earlierRun('lab'), this.session.shelf.loaded]);
    if (!earlier) return this.recipe && this.start({ origin: 'first-picture' });
    await this.show(earlier.id);
    const lab = this.view?.lab;
    if (lab && earlier.wasCut)
      await ((await this.session.model.isAtHand(choiceOf(lab.head))) ? this.resume() : lab.setAside());
  }

  /** The last run stays on show until the new one starts. */
  start({ origin, isKept = true }: Pick<RunEntry, 'origin'> & { isKept?: boolean } = {}): Promise<void> {
    return this.withModel(async (isCancelled) => {
      const { checked, sources, recipe } = this;
      const { valid: settings, problem } = checked;
      if (!settings) throw new Error(problem);
      let lab: Lab | undefined;
      await this.session.model.work(choiceOf({ settings, recipe }), async ({ engine, info: model }) => {
        if (!lab) {
          const plan = await planLab(sources, settings, recipe);
          assertStoreFits(model, settings.sites, plan.items.length);
          if (isCancelled()) return undefined;
          lab = this.opened(
            { version: 1, scorer: SCORER_VERSION, settings, sources, model, recipe, flagged: [] },
            plan,
          );
          if (isKept) lab.keep(origin);
          this.replace(lab, origin !== undefined);
        }
        this.isStarting = false;
        return lab.runOn(engine);
      });
      if (origin && lab?.id) await dropFirstPictures('lab', lab.id).catch(() => undefined);
    });
  }

  /** Goes on with the run on show, after a break. */
  resume(): Promise<void> {
    return this.withModel(async () => {
      const lab = this.view?.lab;
      if (!lab) return;
      await lab.claim();
      this.isStarting = false;
      const { head } = lab;
      await this.session.model
        .work(choiceOf(head), ({ engine }) => lab.runOn(engine), head.model)
        .finally(() => lab.yield());
    });
  }

  /** Puts a stored run on show. Every probe can be fitted on it, with no model. */
  async show(id: string): Promise<void> {
    this.mayGreet = false;
    if (this.view?.lab.id === id && this.isBusy) return;
    this.stop();
    this.error = undefined;
    try {
      const stored = await readStored(id);
      const head = stored.head as LabHead;
      this.replace(this.opened(head, await planLab(head.sources, head.settings, head.recipe), stored), false);
      this.view?.lab.fits.settle();
    } catch (error) {
      this.error = `Cannot open the run: ${messageOf(error)}`;
    }
  }

  close(): void {
    this.view?.lab.close();
    this.view = undefined;
  }

  stop(): void {
    this.attempt++;
    if (this.isBusy && this.session.model.phase) this.session.model.release();
    this.view?.lab.job?.stop();
  }

  /** One for each model and site: a later one takes an earlier one's place. */
  keepPanel(panel: PathwayPanel): void {
    const others = this.earlierPanels.filter(({ model, site }) => model !== panel.model || site !== panel.site);
    this.earlierPanels = [...others, panel].slice(-MAX_EARLIER_PANELS);
  }

  /** False if no run has started. */
  async download(): Promise<boolean> {
    const file = await this.view?.lab.file($state.snapshot(this.focus));
    if (file)
      download(
        `${shortName(file.model.name)}.lab.json`,
        new Blob([JSON.stringify(file)], { type: 'application/json' }),
      );
    return file !== undefined;
  }

  private async withModel(work: (isCancelled: () => boolean) => Promise<void>): Promise<void> {
    this.mayGreet = false;
    if (this.session.isBusy) return;
    const attempt = ++this.attempt;
    [this.error, this.isStarting] = [undefined, true];
    await this.session
      .lend('Probes', () => work(() => attempt !== this.attempt))
      .catch((error: unknown) => (this.error = messageOf(error)));
    this.isStarting = false;
  }

  private opened(head: LabHead, plan: LabPlan, stored?: Stored): Lab {
    const lab: Lab = new Lab(head, plan, openLabProbes(), () => this.view?.lab === lab && this.publish(lab), stored);
    return lab;
  }

  private replace(lab: Lab, isFirstPicture: boolean): void {
    this.retireFor(lab);
    this.isFirstPicture = isFirstPicture;
    this.refocus(lab);
    this.publish(lab);
    rememberShown('lab', lab.id);
  }

  private publish(lab: Lab): void {
    const { status, progress, results } = lab;
    const shown = this.view?.lab === lab ? this.view.results : undefined;
    this.view = { lab, status, progress, results: shown?.length === results.length ? shown : [...results] };
  }

  /** Frees the last run's activations. Its pathways are kept, if they are another model's. */
  private retireFor(next: Lab): void {
    const lab = this.view?.lab;
    if (!lab) return;
    lab.fits.want([]);
    const isKept = !this.isFirstPicture && lab.modelTitle !== next.modelTitle;
    const panel = isKept ? lab.completePanel(this.focus.site) : Promise.resolve(undefined);
    void panel
      .then((fitted) => fitted?.sets.some(({ points }) => points.length > 0) && this.keepPanel(fitted))
      .catch(() => undefined)
      .finally(() => lab.close());
  }

  /** Drops the choices that the new run does not have. */
  private refocus({ plan: { sets }, settings: { sites }, model }: Lab): void {
    const { focus } = this;
    if (!sites.includes(focus.site)) focus.site = sites[0];
    if (!sets.some(({ name }) => name === focus.scope)) focus.scope = '';
    if (focus.layer !== 'auto' && focus.layer > model.layers) focus.layer = 'auto';
    const namesOf = (some: PlannedSet[] = []) => some.map(({ name }) => name).join();
    if (namesOf(sets) === namesOf(this.view?.lab.plan.sets)) return;
    focus.axis = sets.length > 1 ? 'set' : sets[0].types.length > 1 ? 'type' : 'length';
  }
}
