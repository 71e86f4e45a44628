import type { ModelInfo } from '../../inference/engine';
import type { EngineClient } from '../../inference/engine-client';
import { MAX_PROBE_ITEMS, type Curve, type Observation, type Position, type Target } from '../../probes/curve';
import { ProbesClient } from '../../probes/probes-client';
import { observationsOf, type SavedRun } from '../../formats/saved-run';
import type { JobStatus } from '../job';
import { SCORER_VERSION } from '../../tasks/scoring/stated';
import { KeptWork } from '../work';
import { LiveCurves } from '../live-curves';
import type { Progress } from '../pace';
import { byOrder, type Result } from './results';
import { Run } from '../run';
import { alsoOn, runFileStamp, specOf, type RunFile, type RunModel } from '../../formats/run-file';
import { totalOf } from './schedule';
import type { RunEntry } from '../../formats/storage/database';
import { assertRunVerdicts } from '../scorer-version';
import { Journal } from '../journal';
import { entryFor, readRun } from '../../formats/storage/stored-runs';
import type { RunSpec } from './spec';

function modelRecord(info: ModelInfo, { recipe }: RunSpec): RunModel {
  const { name, revision, adapter, bits, quantization, warnings, layers, width, backend } = info;
  return { name, revision, adapter, recipe, bits, quantization, warnings, layers, width, backend };
}

/** A run in this tab, new or from storage: its results, its probes, and the work that adds to them. */
export class OpenRun extends KeptWork<Run> {
  spec: RunSpec;
  readonly results: Result[];
  /** Undefined for a run that came without activations. */
  readonly curves: LiveCurves | undefined;
  readonly probes: ProbesClient | undefined;
  /** Where this tab last ran it, which may not be where it began. */
  latestBackend: RunModel['backend'] | undefined;
  private head: RunFile;

  constructor(saved: SavedRun & { entry?: RunEntry }, onChange: () => void) {
    const { file, activations, entry } = saved;
    super(onChange, entry?.status);
    this.head = { ...file, results: [] };
    this.spec = specOf(file);
    this.results = file.results;
    this.journal = entry && new Journal(entry, this.onTrouble);
    if (!activations) return;
    this.probes = new ProbesClient(file.model.layers ?? 0, () => this.storedObservations());
    this.curves = new LiveCurves(this.probes, onChange);
    this.curves.add(observationsOf(saved));
  }

  /** With `isKept` false it lives in memory alone. */
  static begin(
    spec: RunSpec,
    info: ModelInfo,
    onChange: () => void,
    keeping: { isKept: boolean; origin?: RunEntry['origin'] },
  ) {
    const { experiment, itemSet, shard } = spec;
    const start = { complete: false, seconds: 0, curves: [], results: [] };
    const file: RunFile = {
      ...runFileStamp(),
      scorer: SCORER_VERSION,
      experiment,
      itemSet,
      shard,
      model: modelRecord(info, spec),
      ...start,
    };
    const run = new OpenRun({ file, activations: [] }, onChange);
    if (keeping.isKept) run.journal = Journal.begin(entryFor(file, keeping.origin), run.head, run.onTrouble);
    return run;
  }

  get model(): RunModel {
    return this.head.model;
  }

  get counts(): RunFile['counts'] {
    return this.head.counts;
  }

  get progress(): Progress {
    if (this.job) return this.job.progress;
    const { results, spec, head } = this;
    const total = spec.origin && head.complete ? results.length : totalOf(spec);
    return { done: results.length, total, seconds: head.seconds };
  }

  /** Without its activations, the curves would be of the later items alone. */
  get canGrow(): boolean {
    return this.curves !== undefined;
  }

  /** As fitted so far, or else as saved. */
  curve(position: Position, target: Target): Curve | undefined {
    const saved = this.head.curves.find((curve) => curve.position === position && curve.target === target);
    return this.curves?.curve(position, target) ?? saved;
  }

  /** Raises the number of further items. `runOn` then asks them. */
  addFurther(count: number): void {
    const experiment = { ...this.head.experiment, extra: this.head.experiment.extra + count };
    this.head = { ...this.head, experiment, seconds: this.progress.seconds, complete: false };
    this.spec = specOf(this.head);
    this.job = undefined;
  }

  /** Asks the items that are left. */
  async runOn(engine: EngineClient, info: ModelInfo): Promise<Run> {
    const { seconds } = this.progress;
    assertRunVerdicts(this.head, this.results);
    this.head = { ...this.head, scorer: SCORER_VERSION, seconds, curves: [], model: alsoOn(this.model, info.backend) };
    this.latestBackend = info.backend;
    const record = (added: Observation[], status: JobStatus, head?: RunFile) => {
      const { total, seconds: spent } = run.progress;
      const kept = added.map(({ order, activations }) =>
        order < MAX_PROBE_ITEMS ? { order, activations } : undefined,
      );
      this.journal?.append(
        this.results.slice(this.results.length - added.length),
        kept,
        { status, total, seconds: spent },
        head,
      );
      this.curves?.add(added);
      this.onChange();
    };
    const run: Run = new Run(this.spec, engine, (added) => record(added, run.status), this.results, seconds);
    this.curves?.unsettle();
    await this.work(run, () => record([], run.status, this.head));
    this.head.seconds = run.progress.seconds;
    this.curves?.settle();
    return run;
  }

  /** The run so far, with all three curves fitted on it. */
  async saved(position: Position, withActivations = false): Promise<SavedRun> {
    const { done, total, seconds } = this.progress;
    const results = this.results.toSorted(byOrder);
    const [curves, activations] = await Promise.all([
      this.curves?.complete(position),
      withActivations ? this.probes?.activations() : undefined,
    ]);
    const experiment = curves ? { ...this.head.experiment, position } : this.head.experiment;
    // A file that only passes through keeps the name of the release that ran it.
    const stamp = { ...runFileStamp(), appVersion: this.head.appVersion };
    const file = {
      ...this.head,
      ...stamp,
      experiment,
      complete: done === total,
      seconds,
      results,
      curves: curves ?? this.head.curves,
    };
    const orders = new Set(results.map(({ order }) => order));
    return { file, activations: activations?.filter(({ order }) => orders.has(order)).sort(byOrder) };
  }

  close(): void {
    this.job?.stop();
    this.curves?.close();
  }

  private async storedObservations(): Promise<Observation[] | undefined> {
    await this.journal?.flush();
    return this.journal && !this.journal.trouble ? observationsOf(await readRun(this.journal.id)) : undefined;
  }
}
