import { keepInTab, recall } from './remembered';

/** Makes state that outlives the view that asks for it. Its derived values would otherwise freeze with that view. */
export function lasting<T>(create: () => T): T {
  const made: T[] = [];
  $effect.root(() => void made.push(create()));
  return made[0];
}

/**
 * The one rule for a view's state: the tab keeps what `read` gives, whenever that changes. Returns what it had kept
 * before a reload.
 */
export function remember<State>(key: string, read: () => State): State | undefined {
  const left = recall(key) as State | undefined;
  lasting(() => {
    $effect(() => keepInTab(key, read()));
  });
  return left;
}
