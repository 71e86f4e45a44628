import type { ModelShape } from '../../probes/places';
import { DEFAULT_FOCUS, type Focus } from '../../jobs/lab/analyses';
import type { PathwayPanel, Lab } from '../../jobs/lab/lab';
import { assertRunnable, itemCount, unseenSource, type LabSource } from '../../jobs/lab/plan';
import {
  LAB_DEFAULTS,
  parseLabSettings,
  TINY_PER_SET,
  labSettingsSchema,
  type LabSettings,
} from '../../jobs/lab/settings';
import type { RunEntry } from '../../jobs/store';
import { withoutInternals } from '../../experiments/models/engines';
import { check, validOf } from '../checked';
import { PageDesk, type Snapshot } from '../page-desk.svelte';
import type { Session } from '../session.svelte';
import { workers } from '../workers';
import type { SetChoice } from './set-choice.svelte';
import { taskSetting } from '../../tasks/registry';
import { remember } from '../lasting.svelte';
import { labelIn } from '../../text/settings';
import { SNIFFED_BYTES, ownFormatOf } from '../../formats/import';
import { messageOf } from '../../text/errors';
import { openFile, type Opened } from '../open-file';
import { assertStoreFits, labOf, openLab, LAB_KIND, beginLab } from '../../jobs/lab/open';
import type { LabHead } from '../../jobs/lab/lab';
import type { GridRun } from '../../jobs/grid/grid-run';

export type LabView = Snapshot<GridRun>;

type OwnSettings = Omit<LabSettings, 'model' | 'adapter' | 'bits' | 'backend'>;

const MAX_EARLIER_PANELS = 3;

/** The Probes view's state. The choice of model is the Run view's. */
export class LabSession extends PageDesk<GridRun> {
  draft = $state<OwnSettings>(structuredClone(LAB_DEFAULTS));
  tinyPerSet = $state(TINY_PER_SET);
  focus = $state<Focus>({ ...DEFAULT_FOCUS });
  /** Other models' pathways, from earlier runs or from files. */
  earlierPanels = $state.raw<PathwayPanel[]>([]);
  private shownSets = '';

  constructor(
    readonly session: Session,
    /** For a pretrained model. A tiny one has its own task. */
    readonly sets: SetChoice,
    isIdle: boolean,
  ) {
    super({
      view: 'probes',
      kind: LAB_KIND,
      host: session.host,
      isIdle,
      isSlowToRedo: ({ choice }) => !choice.recipe,
      open: (saved) => openLab(saved, workers.openProbes),
      mayGoOn: ({ choice }) => session.shelf.isAtHand(choice),
      onShow: (run, isStored) => this.present(labOf(run), isStored),
      retire: (run, next) => this.retire(labOf(run), next && labOf(next)),
    });
    const left = remember('probe lab', () => {
      const { draft, tinyPerSet, focus } = this;
      return { settings: { draft, tinyPerSet, focus }, ticks: sets.isUntouched ? undefined : sets.ticks };
    });
    if (isIdle || !left) return;
    this.isRecalled = true;
    Object.assign(this, left.settings);
    if (left.ticks) sets.ticks = left.ticks;
  }

  get recipe() {
    return this.session.recipe;
  }

  get sources(): LabSource[] {
    return this.recipe ? [{ kind: 'task', ...taskSetting(this.recipe.task) }] : this.sets.sources;
  }

  get shape(): ModelShape | undefined {
    return this.recipe ?? this.session.architecture;
  }

  get checked() {
    return check(() => {
      const closed = withoutInternals(this.session.engine, 'it cannot be probed');
      if (closed) throw new Error(`${closed} Choose another model.`);
      const { model, adapter, bits, backend } = this.session.draft;
      const drafted = { ...$state.snapshot(this.draft), ...(this.recipe && { perSet: this.tinyPerSet }) };
      const settings = parseLabSettings(
        { ...drafted, model, adapter, bits, backend },
        labelIn(labSettingsSchema.shape),
      );
      assertRunnable(this.sources, settings, this.recipe);
      if (this.shape) assertStoreFits(this.shape, settings.sites, itemCount(this.sources, settings.perSet));
      return settings;
    });
  }

  override welcome(): Promise<void> {
    return super.welcome(() => this.recipe && this.start('first-picture'));
  }

  start(origin?: RunEntry['origin']): Promise<void> {
    const { checked, sources, recipe } = this;
    this.touch();
    return this.desk.start((loan) => {
      const settings = validOf(checked);
      const unseen = sources.map((source) => unseenSource(source, this.session.shelf.tuningOf(settings.adapter)?.task));
      return beginLab(loan, { settings, sources: unseen, recipe }, origin);
    });
  }

  /** One of our own files is stored, and opens in its view if nothing here needs attention. Any other is previewed. */
  async openFiles(files: File[]): Promise<void> {
    const opened: Opened[] = [];
    for (const file of files) {
      try {
        const start = new Uint8Array(await file.slice(0, SNIFFED_BYTES).arrayBuffer());
        if (ownFormatOf(start)) opened.push(await openFile(this.session, file));
        else this.sets.waiting = [...this.sets.waiting, file];
      } catch (error) {
        this.desk.report(`Cannot open ${file.name}: ${messageOf(error)}`);
      }
    }
    if (opened.length === files.length) await opened.at(-1)?.show();
  }

  /** Ticks a set of the list. A tiny model could not read it. */
  useSet(name: string): void {
    this.sets.tick(name);
    if (this.recipe) this.session.chooseModel(this.session.shelf.qwen);
  }

  /** One for each model and site: a later one takes an earlier one's place. */
  keepPanel(panel: PathwayPanel): void {
    const others = this.earlierPanels.filter(({ model, site }) => model !== panel.model || site !== panel.site);
    this.earlierPanels = [...others, panel].slice(-MAX_EARLIER_PANELS);
  }

  /** Its pathways are kept, if they are another model's. A first picture is no finding to keep. */
  private async retire(lab: Lab, next: Lab | undefined): Promise<void> {
    lab.run.fits.want([]);
    if (!next || lab.run.origin === 'first-picture' || lab.modelTitle === next.modelTitle) return;
    const { site } = lab.head.file?.focus ?? this.focus;
    await lab.fitFigures(this.focus, lab.pathwayFits(site));
    const panel = lab.panel(site);
    if (panel.sets.some(({ points }) => points.length > 0)) this.keepPanel(panel);
  }

  private present({ sets, head }: Lab, isStored: boolean): void {
    const { settings, model } = head;
    // A run that comes back by itself must not undo what has been chosen in the Run view since.
    if (isStored && (!this.isUntouched || (this.session.isUntouched && !this.isRecalled))) this.takeSettings(head);
    if (head.file) this.focus = { ...head.file.focus };
    // Choices that the run does not have are dropped.
    const { focus } = this;
    if (!settings.sites.includes(focus.site)) focus.site = settings.sites[0];
    if (!sets.some(({ name }) => name === focus.scope)) focus.scope = '';
    if (focus.layer !== 'auto' && focus.layer > model.layers) focus.layer = 'auto';
    const names = sets.map(({ name }) => name).join();
    if (names !== this.shownSets && !head.file && !(isStored && this.isRecalled && this.isUntouched))
      focus.axis = sets.length > 1 ? 'set' : sets[0].types.length > 1 ? 'type' : 'length';
    this.shownSets = names;
  }

  /** So that Run asks the same again. */
  private takeSettings({ settings: { model, adapter, bits, backend, ...asking }, sources }: LabHead): void {
    if (this.session.draft.model !== model || this.session.isRemote) this.session.chooseModel(model);
    Object.assign(this.session.draft, { adapter, bits, backend });
    if (this.recipe) this.tinyPerSet = asking.perSet;
    else if (sources.length > 0) this.sets.restore(sources);
    this.draft = { ...structuredClone(asking), perSet: this.recipe ? this.draft.perSet : asking.perSet };
  }
}
