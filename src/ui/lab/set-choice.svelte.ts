import type { LabSource } from '../../jobs/lab/plan';
import type { ReadSet } from '../../jobs/lab/set-reader';
import type { QuestionHosts } from '../../tasks/questions/download';
import { GENERATED_NAMES, type GeneratedName } from '../../tasks/questions/generated';
import type { PresetId } from '../../tasks/questions/presets';
import { taskSetting } from '../../tasks/registry';
import { messageOf } from '../../text/errors';
import { counted } from '../../text/units';
import { isInterruption } from '../../workers/interruption';
import { taskShelf } from '../tasks/task-shelf.svelte';
import { openSetReader } from '../workers';

/** A source by its name alone. Its questions stay in the list of tasks. */
export type Tick = Pick<LabSource, 'count'> &
  ({ kind: 'set' | 'task'; name: string } | { kind: 'generated'; name: GeneratedName });

interface Download {
  isLoading?: boolean;
  isFailure?: boolean;
  note?: string;
}

const FIRST_TICKS = GENERATED_NAMES.map((name): Tick => ({ kind: 'generated', name }));

/** Undefined for one that has been deleted since it was ticked. */
function sourceOf({ count, kind, name }: Tick): LabSource | undefined {
  if (kind === 'generated') return { kind, id: name, count };
  if (kind === 'task') return taskShelf.isListed(name) ? { kind, ...taskSetting(name), count } : undefined;
  const saved = taskShelf.sets.find((other) => other.name === name);
  return saved && { kind, set: saved.set, count };
}

function tickOf(source: LabSource): Tick {
  const { count } = source;
  if (source.kind === 'generated') return { kind: 'generated', name: source.id, count };
  return { kind: source.kind, name: source.kind === 'task' ? source.task : taskShelf.offerSet(source.set), count };
}

/** Which sets the next run of Probes asks, and the public ones that are on their way. */
export class SetChoice {
  /** In the order of choosing, which the figures keep. */
  ticks = $state.raw(FIRST_TICKS);
  downloads = $state.raw<Partial<Record<PresetId, Download>>>({});
  /** Files that wait for their preview. */
  waiting = $state.raw<File[]>([]);
  readonly sources = $derived(this.ticks.flatMap((tick) => sourceOf(tick) ?? []));
  /** The synthetic sets are only a start, so the first set that is loaded takes their place. */
  readonly isUntouched = $derived(this.ticks === FIRST_TICKS);
  private readonly readers: Partial<Record<PresetId, ReturnType<typeof openSetReader>>> = {};
  private downloading = new AbortController();

  constructor(private readonly hosts?: QuestionHosts) {}

  get isLoading(): boolean {
    return Object.values(this.downloads).some(({ isLoading }) => isLoading);
  }

  find({ kind, name }: Tick): Tick | undefined {
    return this.ticks.find((other) => other.kind === kind && other.name === name);
  }

  /** Adds the tick, or changes its count. */
  choose(tick: Tick): void {
    if (this.isUntouched && tick.kind === 'set') this.ticks = [];
    const known = this.find(tick);
    this.ticks = known ? this.ticks.map((other) => (other === known ? tick : other)) : [...this.ticks, tick];
  }

  /** A set that is ticked already keeps its count. */
  tick(name: string): void {
    this.choose(this.find({ kind: 'set', name }) ?? { kind: 'set', name });
  }

  drop(tick: Tick): void {
    const known = this.find(tick);
    this.ticks = this.ticks.filter((other) => other !== known);
  }

  /** Chooses a stored run's sets again. They are as they were read then. */
  restore(sources: LabSource[]): void {
    this.ticks = sources.map(tickOf);
  }

  cancelDownloads(): void {
    this.downloading.abort();
    this.downloading = new AbortController();
    this.downloads = Object.fromEntries(Object.entries(this.downloads).filter(([, { isLoading }]) => !isLoading));
  }

  /** Downloads those that the browser lacks, one at a time, and chooses them. */
  async choosePresets(ids: PresetId[]): Promise<void> {
    const { signal } = this.downloading;
    const lacking = ids.filter((id) => !taskShelf.downloaded(id));
    for (const id of lacking) this.report(id, { isLoading: true, note: 'Waiting…' });
    for (const id of ids) {
      try {
        this.tick(taskShelf.downloaded(id)?.name ?? (await this.fetchPreset(id, signal)));
      } catch (error) {
        if (signal.aborted) return;
        this.report(id, { isFailure: true, note: messageOf(error) });
      }
    }
  }

  private report(id: PresetId, download: Download): void {
    this.downloads = { ...this.downloads, [id]: download };
  }

  /** Returns its name in the list. */
  private async fetchPreset(id: PresetId, signal: AbortSignal): Promise<string> {
    const showProgress = (note: string) => this.downloads[id]?.isLoading && this.report(id, { isLoading: true, note });
    showProgress('Downloading…');
    const { set, count, problemCount, firstProblems } = await this.download(id, showProgress, signal);
    const leftOut = problemCount > 0 ? ` Left out: ${counted(problemCount, 'row')}. ${firstProblems[0]}` : '';
    this.report(id, { note: `${counted(count, 'question')}.${leftOut}` });
    return taskShelf.addSet(set, id);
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
