import { deleteItemSet, listItemSets, saveItemSet } from '../../formats/storage/database';
import type { ItemSet } from '../../tasks/premise-selection/item-set';

/** The imported item files that the page can ask. */
export class ItemShelf {
  sets = $state.raw<ItemSet[]>([]);
  // Where storage is blocked, nothing can have been saved.
  readonly loaded = listItemSets().then(
    (stored) => stored.forEach((set) => this.offer(set)),
    () => undefined,
  );

  named(name: string): ItemSet | undefined {
    return this.sets.find((set) => set.name === name);
  }

  /** For this visit alone. */
  offer(set: ItemSet): void {
    if (!this.named(set.name)) this.sets = [...this.sets, set];
  }

  async add(set: ItemSet): Promise<void> {
    await saveItemSet(set);
    this.offer(set);
  }

  async delete(name: string): Promise<void> {
    await deleteItemSet(name);
    this.sets = this.sets.filter((set) => set.name !== name);
  }
}
