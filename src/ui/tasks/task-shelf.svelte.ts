import { deleteItemSet, listItemSets, saveItemSet } from '../../formats/storage/database';
import { deleteSaved, listSaved, putSaved, type SavedSet, type SavedTask } from '../../formats/storage/saved-tasks';
import type { Experiment } from '../../experiments/experiment';
import { hashOf, type OwnTask } from '../../tasks/own/outline';
import type { ItemSet } from '../../tasks/premise-selection/item-set';
import type { PresetId } from '../../tasks/questions/presets';
import type { QuestionSet } from '../../tasks/questions/question-set';
import { addOwnTask, assertHasItems, ownTaskOf, TASK_NAMES, type TaskName } from '../../tasks/registry';
import { messageOf } from '../../text/errors';
import { inTab } from '../remembered';
import { linkTo } from '../views';

/** What the editor opens with. */
export interface Editing {
  code?: string;
  /** Where code that the user has not agreed to came from. */
  from?: string;
  onuse: (task: TaskName) => void;
}

/** One that is `offered` came with a run, and is listed for this visit alone. */
type ListedSet = SavedSet & { isOffered?: boolean };

/** The one list of what the user has brought to ask: own tasks, question sets and item files. */
class TaskShelf {
  saved = $state.raw<SavedTask[]>([]);
  sets = $state.raw<ListedSet[]>([]);
  itemSets = $state.raw<ItemSet[]>([]);
  editing = $state.raw<Editing>();
  /** Why a write has failed, by the name of the task or set. */
  private failures = $state.raw<Partial<Record<string, string>>>({});
  readonly problem = $derived(Object.values(this.failures).find(Boolean));

  // Where storage is blocked, nothing can have been saved.
  readonly loaded = Promise.allSettled([this.loadTasks(), this.loadItemSets()]);

  /** The first screen does without them, and they may be large. */
  async loadSets(): Promise<void> {
    this.sets = await listSaved('sets').catch(() => []);
  }

  named(task: TaskName): SavedTask | undefined {
    return this.saved.find(({ name }) => name === task);
  }

  /** The tab keeps the code that a link brought, so that it can still be read and run after a Cancel or a reload. */
  offer(task: TaskName, code: string): void {
    inTab.set(`offered ${task}`, code);
  }

  offered(task: TaskName): string | undefined {
    return this.named(task) ? undefined : inTab.get(`offered ${task}`);
  }

  isListed(task: TaskName): boolean {
    return TASK_NAMES.includes(task) || this.named(task) !== undefined;
  }

  /** Whatever calls it is worked out again when the task comes. */
  assertHas(task: TaskName): void {
    if (!this.named(task)) assertHasItems(task);
  }

  add(ownTask: OwnTask, code?: string): TaskName {
    const name = addOwnTask(ownTask);
    const task = { name, savedAt: Date.now(), own: ownTask, code: code ?? this.named(name)?.code };
    this.saved = [...this.saved.filter((other) => other.name !== name), task];
    void this.store(name, ownTask.outline.title, putSaved('tasks', task));
    return name;
  }

  /** Lists a task that came with a model. */
  keep(task: TaskName | undefined): void {
    const ownTask = task === undefined || this.named(task) ? undefined : ownTaskOf(task);
    if (ownTask) this.add(ownTask);
  }

  async delete(task: TaskName): Promise<void> {
    await deleteSaved('tasks', task);
    this.saved = this.saved.filter(({ name }) => name !== task);
  }

  downloaded(preset: PresetId): SavedSet | undefined {
    return this.sets.find((saved) => saved.preset === preset);
  }

  /** Returns its name in the list. The same questions are listed once. */
  addSet(set: QuestionSet, preset?: PresetId): string {
    const name = hashOf(set);
    const known = this.sets.find((other) => other.name === name);
    const saved = { name, savedAt: Date.now(), set, preset: preset ?? known?.preset };
    this.sets = [...this.sets.filter((other) => other !== known), saved];
    void this.store(name, set.name, putSaved('sets', saved));
    return name;
  }

  offerSet(set: QuestionSet): string {
    const name = hashOf(set);
    const isListed = this.sets.some((other) => other.name === name);
    if (!isListed) this.sets = [...this.sets, { name, savedAt: Date.now(), set, isOffered: true }];
    return name;
  }

  async deleteSet(name: string): Promise<void> {
    await deleteSaved('sets', name).catch((error: unknown) => {
      // Where storage is blocked, it was never written.
      if (!this.failures[name]) throw error;
    });
    this.failures = { ...this.failures, [name]: undefined };
    this.sets = this.sets.filter((other) => other.name !== name);
  }

  itemSet(name: string): ItemSet | undefined {
    return this.itemSets.find((set) => set.name === name);
  }

  /** For this visit alone. */
  offerItems(set: ItemSet): void {
    if (!this.itemSet(set.name)) this.itemSets = [...this.itemSets, set];
  }

  async addItems(set: ItemSet): Promise<void> {
    await saveItemSet(set);
    this.offerItems(set);
  }

  async deleteItems(name: string): Promise<void> {
    await deleteItemSet(name);
    this.itemSets = this.itemSets.filter((set) => set.name !== name);
  }

  /** It carries the task's module, for the reader to see before it runs. */
  linkTo(experiment: Experiment): Promise<string> {
    return linkTo('run', { ...experiment, module: this.named(experiment.task)?.code ?? this.offered(experiment.task) });
  }

  private async loadTasks(): Promise<void> {
    const stored = await listSaved('tasks');
    for (const { own: ownTask } of stored) addOwnTask(ownTask);
    this.saved = [...stored, ...this.saved];
  }

  private async loadItemSets(): Promise<void> {
    for (const set of await listItemSets()) this.offerItems(set);
  }

  private async store(name: string, title: string, writing: Promise<unknown>): Promise<void> {
    const failure = await writing.then(
      () => undefined,
      (error: unknown) => `This browser could not store ${title} (${messageOf(error)}), so it lasts for this visit.`,
    );
    this.failures = { ...this.failures, [name]: failure };
  }
}

export const taskShelf = new TaskShelf();
