import { keepInTab } from './remembered';

/** Makes state that outlives the view that asks for it. Its derived values would otherwise freeze with that view. */
export function lasting<T>(create: () => T): T {
  const made: T[] = [];
  $effect.root(() => void made.push(create()));
  return made[0];
}

/** Keeps what `read` gives in the tab, whenever that changes. */
export function remember(key: string, read: () => unknown): void {
  lasting(() => {
    $effect(() => keepInTab(key, read()));
  });
}
