/** Makes state that outlives the view that asks for it. Its derived values would otherwise freeze with that view. */
export function lasting<T>(create: () => T): T {
  const made: T[] = [];
  $effect.root(() => void made.push(create()));
  return made[0];
}
