import type { LabSource } from '../../jobs/lab/plan';
import type { ReadSet } from '../../jobs/lab/set-reader';
import type { QuestionHosts } from '../../tasks/questions/download';
import { GENERATED_NAMES } from '../../tasks/questions/generated';
import type { PresetId } from '../../tasks/questions/presets';
import type { QuestionSet } from '../../tasks/questions/question-set';
import { messageOf } from '../../text/errors';
import { counted } from '../../text/units';
import { isInterruption } from '../../workers/interruption';
import { openSetReader } from '../workers';

interface PresetState {
  set?: QuestionSet;
  isLoading?: boolean;
  isFailure?: boolean;
  note?: string;
}

const FIRST_SETS = GENERATED_NAMES.map((id): LabSource => ({ kind: 'generated', id }));

const identityOf = (source: LabSource) =>
  source.kind === 'set' ? source.set : source.kind === 'task' ? source.task : source.id;

/** The sets that the tab has, and those chosen for the next run. */
export class SetShelf {
  /** In the order of choosing, which the figures keep. */
  chosen = $state.raw<LabSource[]>(FIRST_SETS);
  files = $state.raw<QuestionSet[]>([]);
  presets = $state.raw<Partial<Record<PresetId, PresetState>>>({});
  /** Files that wait for their preview. */
  waiting = $state.raw<File[]>([]);
  /** The synthetic sets are only a start, so the first set that is loaded takes their place. */
  private isUntouched = true;
  private readonly readers: Partial<Record<PresetId, ReturnType<typeof openSetReader>>> = {};
  private downloads = new AbortController();

  constructor(private readonly hosts?: QuestionHosts) {}

  get isLoading(): boolean {
    return Object.values(this.presets).some(({ isLoading }) => isLoading);
  }

  chosenAs(source: LabSource): LabSource | undefined {
    return this.chosen.find((other) => identityOf(other) === identityOf(source));
  }

  /** Adds the source, or changes its count. */
  choose(source: LabSource): void {
    if (this.isUntouched && source.kind === 'set') this.chosen = [];
    this.isUntouched = false;
    const known = this.chosenAs(source);
    this.chosen = known ? this.chosen.map((other) => (other === known ? source : other)) : [...this.chosen, source];
  }

  drop(source: LabSource): void {
    this.isUntouched = false;
    this.chosen = this.chosen.filter((other) => other !== this.chosenAs(source));
  }

  addFile(set: QuestionSet): void {
    this.files = [...this.files, set];
    this.choose({ kind: 'set', set });
  }

  /** Chooses a stored run's sets again. They are as they were read then, and join those that the tab has. */
  restore(sources: LabSource[]): void {
    const known = [...this.files, ...Object.values(this.presets).flatMap(({ set }) => set ?? [])];
    this.chosen = sources.map((source) => {
      if (source.kind !== 'set') return source;
      const same = known.find(
        (set) => set.name === source.set.name && JSON.stringify(set) === JSON.stringify(source.set),
      );
      if (!same) this.files = [...this.files, source.set];
      return { ...source, set: same ?? source.set };
    });
    this.isUntouched &&= JSON.stringify(sources) === JSON.stringify(FIRST_SETS);
  }

  removeFile(set: QuestionSet): void {
    this.drop({ kind: 'set', set });
    this.files = this.files.filter((other) => other !== set);
  }

  cancelDownloads(): void {
    this.downloads.abort();
    this.downloads = new AbortController();
    this.presets = Object.fromEntries(Object.entries(this.presets).filter(([, { isLoading }]) => !isLoading));
  }

  /** Downloads those that the tab lacks, one at a time, and chooses them. */
  async choosePresets(ids: PresetId[]): Promise<void> {
    const { signal } = this.downloads;
    const report = (id: PresetId, state: PresetState) => (this.presets = { ...this.presets, [id]: state });
    for (const id of ids.filter((id) => !this.presets[id]?.set)) report(id, { isLoading: true, note: 'Waiting…' });
    for (const id of ids) {
      const showProgress = (note: string) => this.presets[id]?.isLoading && report(id, { isLoading: true, note });
      try {
        if (!this.presets[id]?.set) {
          showProgress('Downloading…');
          const { set, count, problemCount, firstProblems } = await this.download(id, showProgress, signal);
          const leftOut = problemCount > 0 ? ` Left out: ${counted(problemCount, 'row')}. ${firstProblems[0]}` : '';
          report(id, { set, note: `${counted(count, 'question')}.${leftOut}` });
        }
        const { set } = this.presets[id] ?? {};
        if (set) this.choose({ kind: 'set', set });
      } catch (error) {
        if (signal.aborted) return;
        report(id, { isFailure: true, note: messageOf(error) });
      }
    }
  }

  /** After a failure its reader stays, with the pages that did arrive. */
  private async download(id: PresetId, onProgress: (line: string) => void, signal: AbortSignal): Promise<ReadSet> {
    const reader = (this.readers[id] ??= openSetReader());
    const close = () => {
      reader.close();
      if (this.readers[id] === reader) this.readers[id] = undefined;
    };
    signal.addEventListener('abort', close);
    const read = await reader.download(id, this.hosts, onProgress).catch((error: unknown) => {
      if (isInterruption(error)) close();
      throw error;
    });
    close();
    return read;
  }
}
