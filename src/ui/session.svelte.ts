import { version } from '../../package.json';
import type { ModelInfo, ModelSource } from '../engine/engine';
import type { HostSettings } from '../experiment/host';
import { LiveCurves } from '../experiment/live-curves';
import { presetExperiment } from '../experiment/presets';
import type { Result } from '../experiment/results';
import { Run, type Progress, type RunStatus } from '../experiment/run';
import { RUN_FORMAT, type RunFile } from '../experiment/run-file';
import { parseExperiment, type Experiment } from '../experiment/schema';
import type { Curve, Position, Target } from '../probes/curve';
import { ProbesClient } from '../probes/probes-client';
import { messageOf } from '../text/errors';
import { ModelState } from './model-state.svelte';
import { settingLabel } from './setup/labels';

/** The current run as the views see it. It is replaced whole on each change. */
export interface RunView {
  experiment: Experiment;
  model: ModelInfo;
  status: RunStatus;
  progress: Progress;
  results: readonly Result[];
}

/** The page's state: the settings being edited, the model, and the last run. */
export class Session {
  draft = $state(presetExperiment());
  /** The local folder that the model list offers. */
  folder = $state.raw<ModelSource>();
  run = $state.raw<RunView>();
  curve = $state.raw<Curve>();
  curveError = $state<string>();
  error = $state<string>();
  target = $state<Target>('correctness');
  readonly model = new ModelState();

  /** The draft as an experiment, or what is wrong with it. */
  readonly checked = $derived.by((): { experiment?: Experiment; problem?: string } => {
    try {
      return { experiment: parseExperiment($state.snapshot(this.draft), settingLabel) };
    } catch (error) {
      return { problem: messageOf(error) };
    }
  });

  /** What the figures show: the run, and before any run the grid that the settings would fill. */
  readonly shownExperiment = $derived.by(() => {
    return this.run?.experiment ?? (this.lastValid = this.checked.experiment ?? this.lastValid);
  });

  private lastValid = presetExperiment();
  private current: { run: Run; curves: LiveCurves } | undefined;

  constructor(private readonly host: HostSettings) {
    if (host.folder) this.useFolder(host.folder);
  }

  get isRunning(): boolean {
    return this.run?.status === 'running' || this.run?.status === 'paused';
  }

  get isBusy(): boolean {
    return this.isRunning || this.model.phase !== undefined;
  }

  useFolder(folder: ModelSource): void {
    this.folder = folder;
    this.draft.model = folder.name;
  }

  /** Loads the model if need be, and runs the draft. The last run stays on show until the new one starts. */
  async start(): Promise<void> {
    if (this.isBusy) return;
    const { experiment, problem } = this.checked;
    this.error = problem;
    if (!experiment) return;
    const { model: name, bits, backend } = experiment;
    const source: ModelSource =
      this.folder?.name === name ? this.folder : { kind: 'hub', name, endpoint: this.host.hub };
    const ready = await this.model.obtain({ source, bits, backend }).catch((error: unknown) => {
      this.error = messageOf(error);
    });
    if (!ready) return;

    this.current?.curves.close();
    const curves = new LiveCurves(new ProbesClient(ready.info.layers), () => this.publishCurve());
    const publish = () => {
      if (this.current?.run !== run) return;
      const results =
        this.run?.experiment === experiment && this.run.results.length === run.results.length
          ? this.run.results
          : [...run.results];
      this.run = { experiment, model: ready.info, status: run.status, progress: run.progress, results };
    };
    const run = new Run(experiment, ready.engine, (added) => {
      curves.add(added);
      publish();
    });
    this.current = { run, curves };
    publish();
    this.showCurve(this.target, experiment.position);
    await run.start();

    if (run.status === 'failed') {
      this.error = run.error;
      // After a failed step the device or the cache may be in any state.
      this.model.release();
    }
    curves.settle();
  }

  pause(): void {
    this.current?.run.pause();
  }

  resume(): void {
    this.current?.run.resume();
  }

  stop(): void {
    if (this.model.phase) this.model.release();
    else this.current?.run.stop();
  }

  showCurve(target: Target, position: Position): void {
    this.target = target;
    this.draft.position = position;
    this.current?.curves.show(position, target);
    this.publishCurve();
  }

  /** The run so far, with all three curves fitted on it. */
  async runFileText(): Promise<string | undefined> {
    if (!this.current || !this.run) return undefined;
    const { experiment, model, results, progress } = this.run;
    const { position } = this.draft;
    const { name, revision, bits, layers, width, backend } = model;
    const file: RunFile = {
      ...RUN_FORMAT,
      appVersion: version,
      // eslint-disable-next-line svelte/prefer-svelte-reactivity -- read once
      savedAt: new Date().toISOString(),
      experiment: { ...experiment, position },
      model: { name, revision, bits, layers, width, backend },
      complete: progress.done === progress.total,
      seconds: progress.seconds,
      results: [...results],
      curves: await this.current.curves.complete(position),
    };
    return JSON.stringify(file);
  }

  private publishCurve(): void {
    this.curve = this.current?.curves.curve(this.draft.position, this.target);
    this.curveError = this.current?.curves.error;
  }
}
