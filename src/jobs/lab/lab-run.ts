import type { LayerScores } from '../../probes/curve';
import type { Pathways } from '../../probes/pathways';
import {
  MAX_STORE_BYTES,
  storeBytes,
  TOKEN_POSITIONS,
  type ModelShape,
  type Site,
  type TokenPosition,
} from '../../probes/places';
import { packCapture, type KeptCapture } from '../../probes/store';
import type { Transfer } from '../../probes/transfer';
import { SCORER_VERSION } from '../../tasks/scoring/stated';
import { formatBytes } from '../../text/units';
import type { Recipe } from '../../training/recipe';
import { bitsName, joined } from '../../experiments/describe';
import type { Loan, ModelChoice } from '../host';
import type { Fit } from '../live-fits';
import { shortName } from '../../experiments/models/listed';
import { recordOf, type ModelRecord } from '../../experiments/models/record';
import { useNative } from '../native';
import { Run, type OpenProbes, type RunHead, type Trial } from '../run';
import type { RunEntry, Saved } from '../store';
import { fresh } from '../job';
import { LabAnalyses, type Focus } from './analyses';
import { examination, type LabResult } from './examination';
import type { ItemFacts, LabItem, PlannedSet } from './items';
import { itemCount, planLab, type LabPlan, type LabSource } from './plan';
import type { LabSettings } from './settings';

export function assertStoreFits(shape: ModelShape, sites: Site[], items: number): void {
  const bytes = storeBytes(shape, sites, items);
  if (bytes <= MAX_STORE_BYTES) return;
  throw new Error(
    `The activations could take ${formatBytes(bytes)}, and the limit is ${formatBytes(MAX_STORE_BYTES)}. ` +
      'Ask fewer questions, or keep fewer sites.',
  );
}

/** An item that was not asked, since its prompt would have had to be cut. */
export type Flagged = Pick<ItemFacts, 'id' | 'set' | 'question'> & { problem: string };

/** One model's pathways, for each set. */
export interface PathwayPanel {
  model: string;
  site: Site;
  layers: number;
  sets: (Pathways & { name: string })[];
}

/** The probes for one focus, as far as they have been fitted. */
export interface LabFigures {
  focus: Focus;
  map: (LayerScores & { position: TokenPosition })[];
  transfer?: Transfer;
  pathways: PathwayPanel;
}

export interface LabHead extends RunHead {
  version: 1;
  settings: LabSettings;
  /** The plan follows from these and the settings. */
  sources: LabSource[];
  model: ModelRecord & ModelShape;
  recipe?: Recipe;
  flagged: Flagged[];
  /** What a lab file has in place of sources and activations. */
  file?: LabFigures & { sets: PlannedSet[]; complete: boolean; total?: number; activationBytes: number };
}

/** A run with more taps: each answer is read again at every site, with knockout, and through the logit lens. */
export class LabRun extends Run<LabHead, LabResult, KeptCapture> {
  static readonly kind = 'lab';
  readonly settings = this.head.settings;
  readonly analyses: LabAnalyses;
  protected readonly captures = false;
  private readonly items: Map<string, LabItem>;

  constructor(
    saved: Saved<LabHead, LabResult, KeptCapture>,
    openProbes: OpenProbes,
    readonly plan: LabPlan,
  ) {
    super(saved, openProbes);
    const { file } = this.head;
    this.items = new Map(plan.items.map((item) => [item.facts.id, item]));
    this.analyses = new LabAnalyses(
      plan.sets,
      file ? this.results : plan.items.map(({ facts }) => facts),
      this.results,
      this.probe,
    );
    if (file) this.restore(file);
  }

  /** It loads the model, which a run records. */
  static async begin(
    loan: Loan,
    { settings, sources, recipe }: Pick<LabHead, 'settings' | 'sources' | 'recipe'>,
    origin?: RunEntry['origin'],
  ) {
    const model = await useNative(loan, { experiment: settings, recipe }, {}, ({ info }) =>
      Promise.resolve(recordOf(info)),
    );
    assertStoreFits(model, settings.sites, itemCount(sources, settings.perSet));
    const head = {
      version: 1,
      scorer: SCORER_VERSION,
      settings,
      sources,
      model,
      recipe,
      flagged: [],
    } satisfies LabHead;
    return fresh<LabHead>(LabRun.kind, head, origin);
  }

  static async open(given: Saved, openProbes: OpenProbes): Promise<LabRun> {
    const saved = given as Saved<LabHead, LabResult, KeptCapture>;
    const { sources, settings, recipe, file } = saved.head;
    return new LabRun(
      saved,
      openProbes,
      file ? { sets: file.sets, items: [] } : await planLab(sources, settings, recipe),
    );
  }

  get total(): number {
    const { file, flagged } = this.head;
    return file ? (file.total ?? this.results.length) : this.plan.items.length - flagged.length;
  }

  override get isWhole(): boolean {
    return this.head.file?.complete ?? super.isWhole;
  }

  override get obstacle(): string | undefined {
    return this.head.file && 'A lab file holds no activations and no unasked questions, so it cannot go on.';
  }

  get choice(): ModelChoice {
    return { experiment: this.settings, recipe: this.head.recipe };
  }

  get modelTitle(): string {
    const { name, adapter, bits = 32, quantization } = this.model;
    const names = [name, ...(adapter ? [adapter.name] : [])].map(shortName).join(' + ');
    return bits === 32 && !quantization ? names : `${names}, ${bitsName(bits, quantization)}`;
  }

  describe(): Pick<RunEntry, 'title' | 'detail'> {
    const detail = joined(this.plan.sets.map(({ name }) => name).join(', '), `seed ${this.settings.seed}`);
    return { title: `Probe lab · ${this.modelTitle}`, detail };
  }

  /** For a figure of one set, or of all. */
  title(scope: string): string {
    const { sets, name } = this.analyses.scope(scope);
    return `${this.modelTitle}${sets.length > 1 ? '' : ` · ${name}`}`;
  }

  pathwayFits(site: Site): Fit<Pathways>[] {
    return this.plan.sets.map(({ name }) => this.analyses.pathways(name, site));
  }

  /** As far as it has been fitted. */
  panel(site: Site): PathwayPanel {
    const sets = this.pathwayFits(site).map((fit, index) => ({
      name: this.plan.sets[index].name,
      ...(this.fits.valueOf(fit) ?? { n: 0, points: [] }),
    }));
    return { model: this.modelTitle, site, layers: this.model.layers, sets };
  }

  figures(focus: Focus): LabFigures {
    const { fits, analyses } = this;
    const map = TOKEN_POSITIONS.flatMap((position) => {
      const curve = fits.valueOf(analyses.curve({ ...focus, position }));
      return curve ? [{ position, ...curve }] : [];
    });
    return { focus, map, transfer: fits.valueOf(analyses.transfer(focus)), pathways: this.panel(focus.site) };
  }

  /** Brings those up to date. By default, all that `figures` gives. */
  async fitFigures(focus: Focus, fits: Fit<unknown>[] = this.figureFits(focus)): Promise<void> {
    if (this.hasActivations) await Promise.all(fits.map((fit) => this.fitted(fit)));
  }

  protected *rounds() {
    const ended = new Set([...this.results, ...this.head.flagged].map(({ id }) => id));
    const left = this.plan.items.filter(({ facts }) => !ended.has(facts.id));
    yield left.map((item) => this.trialOf(item)).values();
  }

  protected captureOf(capture: KeptCapture, place: number): [number, KeptCapture] {
    return [place, capture];
  }

  protected isCorrectToday({ id, response }: LabResult): boolean {
    return this.items.get(id)?.judge(response).correct ?? false;
  }

  private trialOf(item: LabItem): Trial<LabResult, KeptCapture> {
    const { id, set, question } = item.facts;
    return {
      request: item.request,
      follow: (completion) =>
        examination(item, completion, (capture) => packCapture(capture, this.model, this.settings.sites)),
      leaveOut: (problem) => this.record([], [], { flagged: [...this.head.flagged, { id, set, question, problem }] }),
    };
  }

  private figureFits(focus: Focus): Fit<unknown>[] {
    const curves = TOKEN_POSITIONS.map((position) => this.analyses.curve({ ...focus, position }));
    return [this.analyses.transfer(focus), ...this.pathwayFits(focus.site), ...curves];
  }

  private restore({ focus, map, transfer, pathways, activationBytes }: NonNullable<LabHead['file']>): void {
    const { fits, analyses } = this;
    this.activationBytes = activationBytes;
    fits.restore(analyses.transfer(focus), transfer);
    for (const curve of map) fits.restore(analyses.curve({ ...focus, position: curve.position }), curve);
    for (const set of pathways.sets) fits.restore(analyses.pathways(set.name, pathways.site), set);
  }
}
