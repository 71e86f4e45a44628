import { SvelteMap } from 'svelte/reactivity';
import { browserStore } from '../formats/storage/database';
import { Desk, type DeskOptions } from '../jobs/desk';
import type { Progress } from '../jobs/pace';
import type { Status } from '../jobs/store';
import type { Job } from '../jobs/job';
import { mayRestart, noteGoodbye } from './crashes';
import { live } from './live.svelte';
import { inTab } from './remembered';
import { addressOf, VIEWS, type View } from './views';
import { taskShelf } from './tasks/task-shelf.svelte';

/** Work as the views see it. It is replaced whole on each change, a new fit included. */
export interface Snapshot<Kind extends Job> {
  job: Kind;
  status: Status;
  progress: Progress;
  results: Readonly<Kind['results']>;
}

/** Its results stay the same list until there are more, so that figures are not drawn for nothing. */
export function snapshotOf<Kind extends Job>(job: Kind, last?: Snapshot<Kind>): Snapshot<Kind> {
  const { status, progress, results } = job;
  const isSame = last?.job === job && last.results.length === results.length;
  return { job, status, progress, results: isSame ? last.results : ([...results] as Kind['results']) };
}

interface Options<Kind> extends Omit<DeskOptions<Kind>, 'store' | 'name'> {
  view: View;
  /** Where its view's name would not tell it from another desk there. */
  name?: string;
  /** Where in the view it is. */
  path?: string[];
  /** Whether leaving the page should be questioned while storage does not hold it. */
  isSlowToRedo(job: Kind): boolean;
  /** The page starts nothing by itself. */
  isIdle: boolean;
  /** Whether work that was cut off can go on with nothing downloaded. */
  mayGoOn(job: Kind): Promise<boolean>;
}

const CRASHED_TWICE =
  'The tab has crashed twice during this work, so it waits for Resume. The model may be too large for this device.';

export type AnyDesk = PageDesk<Job>;

/** A desk in the page: it is kept in the browser's database, and the tab remembers what it shows. */
export class PageDesk<Kind extends Job> {
  /** Each kind's, for what the page does with all of them. */
  static readonly byKind = new SvelteMap<string, AnyDesk>();
  readonly address: string;
  readonly desk: Desk<Kind>;

  readonly shown = $derived.by(() => (this.last = this.desk.shown && snapshotOf(this.desk.shown, this.last)));
  private last: Snapshot<Kind> | undefined;
  private readonly shownBefore: string | undefined;
  private recovered: Promise<unknown> | undefined;
  private restored: Promise<unknown> | undefined;
  /** Until the user has asked for something, the view starts by itself. */
  isUntouched: boolean;
  /** The settings are those that the user left before a reload. */
  isRecalled = false;

  constructor(private readonly options: Options<Kind>) {
    const desk = new Desk({ ...options, name: options.name ?? VIEWS[options.view], store: browserStore });
    const key = `shown-${options.kind}`;
    let remembered: Kind | undefined;
    this.desk = live(desk);
    this.shownBefore = inTab.get(key);
    this.isUntouched = !options.isIdle;
    this.address = addressOf(options.view, ...(options.path ?? []));
    PageDesk.byKind.set(options.kind, this);
    addEventListener('pagehide', () => noteGoodbye(options.kind, desk.active?.id));
    desk.subscribe(() => {
      if (desk.shown !== remembered) inTab.set(key, (remembered = desk.shown)?.id);
    });
  }

  get hasUnkept(): boolean {
    const { shown, active } = this.desk;
    return [shown, active].some((job) => job && (job.trouble ?? job.unkept) && this.options.isSlowToRedo(job));
  }

  /** Goes on with what was cut off, whichever view is open. */
  recover(): Promise<unknown> {
    const mayGoOn = async (job: Kind) => {
      if (!(await this.options.mayGoOn(job))) return false;
      if (mayRestart(this.options.kind, job.id)) return true;
      this.desk.report(CRASHED_TWICE);
      return false;
    };
    const recover = () => taskShelf.loaded.then(() => this.desk.recover(mayGoOn, this.shownBefore));
    return (this.recovered ??= this.isUntouched ? recover().catch(() => undefined) : Promise.resolve());
  }

  /** For a view that opens: it shows what the tab showed before, or else draws a first picture once the model is free. */
  async welcome(firstPicture?: () => unknown): Promise<void> {
    if (!this.isUntouched) return;
    await (this.restored ??= this.restore());
    if (this.desk.shown) this.touch();
    else if (!this.options.host.isBusy && this.touch()) await firstPicture?.();
  }

  /** The user has asked for something. Returns whether that is the first thing. */
  touch(): boolean {
    const { isUntouched } = this;
    this.isUntouched = false;
    return isUntouched;
  }

  /** Stops what is under way, so that something else can start. */
  async halt(): Promise<void> {
    this.touch();
    await this.recovered;
    await this.desk.halt();
  }

  show(id: string): Promise<void> {
    this.touch();
    return this.desk.show(id);
  }

  private async restore(): Promise<void> {
    await this.recover();
    const entry = this.shownBefore ? await browserStore.entry(this.shownBefore).catch(() => undefined) : undefined;
    if (entry && entry.origin !== 'first-picture' && this.isUntouched && this.desk.shown?.id !== entry.id)
      await this.desk.show(entry.id);
  }
}
