import { SCORER_VERSION } from '../../tasks/scoring/stated';
import { assertSameVerdicts } from '../scorer-version';
import { bitsName } from '../grid/describe';
import { APP_VERSION } from '../../formats/versioned';
import type { ModelInfo } from '../../inference/engine';
import type { LabProbesLink } from '../../probes/lab/lab-client';
import type { Pathways } from '../../probes/lab/pathways';
import { MAX_STORE_BYTES, storeBytes, TOKEN_POSITIONS, type ModelShape, type Site } from '../../probes/lab/places';
import { packCapture, type Capture, type PackedCapture } from '../../probes/lab/store';
import { withVerdict } from '../../probes/verdict';
import { formatBytes } from '../../text/units';
import type { Recipe } from '../../training/recipe';
import { KeptWork } from '../work';
import { LiveFits, type Fit } from '../live-fits';
import { shortName } from '../models/listed';
import type { Progress } from '../pace';
import type { RunEntry, Stored } from '../../formats/storage/database';
import { Journal } from '../journal';
import { labAccuracy } from './accuracy';
import { LabAnalyses, type Focus } from './analyses';
import { LAB_FORMAT, type LabFile, type PathwayPanel } from '../../formats/lab-file';
import type { LabResult } from './examination';
import { LabRun, type Flagged, type LabEngine } from './lab-run';
import type { LabPlan, LabSource } from './plan';
import type { LabSettings } from './settings';

export function assertStoreFits(shape: ModelShape, sites: Site[], items: number): void {
  const bytes = storeBytes(shape, sites, items);
  if (bytes <= MAX_STORE_BYTES) return;
  throw new Error(
    `The activations could take ${formatBytes(bytes)}, and the limit is ${formatBytes(MAX_STORE_BYTES)}. ` +
      'Ask fewer questions, or keep fewer sites.',
  );
}

/** What is stored of a lab run besides its results. The plan follows from it. */
export interface LabHead {
  version: 1;
  /** The version that gave its verdicts. Without it, 1. */
  scorer?: number;
  settings: LabSettings;
  sources: LabSource[];
  model: ModelInfo;
  recipe?: Recipe;
  flagged: Flagged[];
}

/** One model's run through a plan, with its activations and the probes on them. */
export class Lab extends KeptWork<LabRun> {
  readonly settings: LabSettings;
  readonly model: ModelInfo;
  readonly results: LabResult[];
  readonly fits: LiveFits;
  readonly analyses: LabAnalyses;
  activationBytes = 0;
  private readonly storedSeconds: number;

  constructor(
    readonly head: LabHead,
    readonly plan: LabPlan,
    private readonly probes: LabProbesLink,
    onChange: () => void,
    stored?: Stored,
  ) {
    super(onChange, stored?.entry.status);
    ({ settings: this.settings, model: this.model } = head);
    this.results = (stored?.results ?? []) as LabResult[];
    this.storedSeconds = stored?.entry.seconds ?? 0;
    this.journal = stored && new Journal(stored.entry, this.onTrouble);
    this.fits = new LiveFits(onChange);
    this.analyses = new LabAnalyses(plan, this.results, probes);
    const { layers, width } = this.model;
    probes.call((remote) => remote.open({ layers, width })).catch((error: unknown) => this.fits.fail(error));
    this.probe((stored?.activations ?? []) as PackedCapture[]);
  }

  /** From now on its results are stored. */
  keep(origin?: RunEntry['origin']): void {
    const { plan, modelTitle, head } = this;
    const [title, detail] = [`Probe lab · ${modelTitle}`, plan.sets.map(({ name }) => name).join(', ')];
    this.journal = Journal.begin(
      { kind: 'lab', title, detail, origin, total: plan.items.length },
      head,
      this.onTrouble,
    );
  }

  get progress(): Progress {
    const total = this.plan.items.length - this.head.flagged.length;
    return this.job?.progress ?? { done: this.results.length, total, seconds: this.storedSeconds };
  }

  /** Asks the items that are left. */
  async runOn(engine: LabEngine): Promise<LabRun> {
    const { results, head, model, settings } = this;
    const items = new Map(this.plan.items.map((item) => [item.facts.id, item]));
    assertSameVerdicts(head, results, ({ id, response }) => items.get(id)?.judge(response).correct ?? false);
    let isHeadStored = head.scorer === SCORER_VERSION;
    head.scorer = SCORER_VERSION;
    let flaggedCount = head.flagged.length;
    const record = (captures: Capture[]) => {
      const packed = captures.map((capture) => packCapture(capture, model, settings.sites));
      const { total, seconds } = run.progress;
      const changed = head.flagged.length > flaggedCount || !isHeadStored ? head : undefined;
      [flaggedCount, isHeadStored] = [head.flagged.length, true];
      this.journal?.append(
        results.slice(results.length - packed.length),
        packed,
        { status: run.status, total, seconds },
        changed,
      );
      this.probe(packed);
      this.onChange();
    };
    const run: LabRun = new LabRun(this.plan.items, engine, record, results, head.flagged, this.progress.seconds);
    this.fits.unsettle();
    await this.work(run, () => record([]));
    this.fits.settle();
    return run;
  }

  get modelTitle(): string {
    const { name, adapter, bits, quantization } = this.model;
    const names = [name, ...(adapter ? [adapter.name] : [])].map(shortName).join(' + ');
    return bits === 32 && !quantization ? names : `${names}, ${bitsName(bits, quantization)}`;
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

  async completePanel(site: Site): Promise<PathwayPanel> {
    await Promise.all(this.pathwayFits(site).map((fit) => this.complete(fit)));
    return this.panel(site);
  }

  /** The run so far, with the three probe figures fitted on it. */
  async file(focus: Focus): Promise<LabFile> {
    const { settings, model, plan, analyses } = this;
    const { done, total, seconds } = this.progress;
    const results = [...this.results];
    const sets = plan.sets.map((set) => ({ ...set, ...labAccuracy(results.filter((own) => own.set === set.name)) }));
    const [transfer, pathways, ...map] = await Promise.all([
      this.complete(analyses.transfer(focus)),
      this.completePanel(focus.site),
      ...TOKEN_POSITIONS.map(async (position) => ({
        position,
        ...withVerdict(await this.complete(analyses.curve({ ...focus, position }))),
      })),
    ]);
    return {
      ...LAB_FORMAT,
      appVersion: APP_VERSION,
      savedAt: new Date().toISOString(),
      scorer: this.head.scorer ?? 1,
      settings,
      model,
      complete: done === total,
      seconds,
      activationBytes: this.activationBytes,
      sets,
      focus,
      map,
      transfer,
      pathways,
      flagged: this.head.flagged,
      results,
    };
  }

  close(): void {
    this.fits.close();
    this.probes.close();
  }

  private probe(packed: PackedCapture[]): void {
    if (packed.length === 0) return;
    this.probes
      .call((remote) => remote.add(packed))
      .then(
        (bytes) => (this.activationBytes = bytes),
        (error: unknown) => this.fits.fail(error),
      );
    this.fits.outdate();
  }

  private async complete<T>(fit: Fit<T>): Promise<T> {
    const value = await this.fits.complete(fit);
    if (value === undefined) throw new Error(this.fits.error ?? 'The run was replaced before its probes were fitted.');
    return value;
  }
}
