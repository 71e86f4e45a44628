import { SvelteMap } from 'svelte/reactivity';
import { readLabels } from '../../formats/import';
import { LABEL_LIMITS } from '../../formats/label-file';
import type { GridRun } from '../../jobs/grid/grid-run';
import type { Workbench } from '../../jobs/interventions/prepare';
import { useNative } from '../../jobs/native';
import { measureEntropy, type AttentionEntropy } from '../../jobs/why/entropy';
import { mapLabel, type LabelMap } from '../../jobs/why/explain';
import { measureStopping, type Stopping } from '../../jobs/why/stopping';
import type { LabelFile } from '../../jobs/why/token-labels';
import { TASKS } from '../../tasks/registry';
import { messageOf } from '../../text/errors';
import { lasting } from '../lasting.svelte';
import type { Session } from '../session.svelte';
import { workers } from '../workers';

/** What has been measured of one run's model, beyond its answers. */
class Explainer {
  tab = $state<'length' | 'first' | 'stopping' | 'entropy' | 'tokens'>('length');
  entropy = $state.raw<AttentionEntropy[]>();
  stopping = $state.raw<Stopping[]>();
  file = $state.raw<LabelFile>();
  label = $state('');
  readonly maps = new SvelteMap<string, LabelMap>();
  progress = $state<string>();
  error = $state<string>();

  constructor(
    private readonly session: Session,
    private readonly run: GridRun,
  ) {
    this.useLabels(undefined);
  }

  get labels() {
    return (this.file ?? TASKS[this.run.spec.experiment.task]).labels;
  }

  useLabels(file: LabelFile | undefined): void {
    this.file = file;
    this.error = undefined;
    [this.label] = Object.keys(this.labels);
    this.maps.clear();
  }

  async openLabels(file: File): Promise<void> {
    try {
      // One byte past the limit is enough to refuse it.
      const bytes = await file.slice(0, LABEL_LIMITS.bytes + 1).arrayBuffer();
      this.useLabels(await readLabels(file.name, new Uint8Array(bytes)));
    } catch (error) {
      this.error = `Cannot open ${file.name}: ${messageOf(error)}`;
    }
  }

  /** What the tab on show needs. */
  measure(): Promise<void> {
    const { tab, label, file } = this;
    const { spec, model } = this.run;
    const work = async (bench: Workbench) => {
      if (tab === 'stopping') return void (this.stopping = await measureStopping(bench, spec));
      if (tab === 'entropy') return void (this.entropy = await measureEntropy(bench, spec));
      const map = await mapLabel(bench, workers.openProbes, { spec, label, file });
      if (file === this.file) this.maps.set(label, map);
    };
    const onProgress = (done: number, total: number) =>
      (this.progress = done < total ? `Reading ${done} of ${total} items…` : 'Fitting…');
    return this.session.desk.borrow(async (loan) => {
      this.progress = 'Starting…';
      this.error = undefined;
      await useNative(loan, spec, { earlier: model }, (ready) =>
        work({ ...ready, onProgress, isCancelled: () => loan.isCancelled }),
      ).catch((error: unknown) => (this.error = loan.isCancelled ? 'It was stopped.' : messageOf(error)));
      this.progress = undefined;
    });
  }
}

const explainers = new WeakMap<GridRun, Explainer>();

export function explainerOf(session: Session, run: GridRun): Explainer {
  const explainer = explainers.get(run) ?? lasting(() => new Explainer(session, run));
  explainers.set(run, explainer);
  return explainer;
}
