/** Undefined on plain HTTP, where browsers have no locks. */
const manager = () => (globalThis as { navigator?: { locks?: LockManager } }).navigator?.locks;

/** Takes a lock that the browser frees if this tab or worker dies. Returns its release, or undefined if it is held. */
export function takeLock(name: string): Promise<(() => void) | undefined> {
  return new Promise((resolve) => {
    const unguarded = () => resolve(() => undefined);
    const hold = (lock: Lock | null) => (lock ? new Promise<void>((release) => resolve(release)) : resolve(undefined));
    (manager()?.request(name, { ifAvailable: true }, hold) ?? Promise.reject(new Error())).catch(unguarded);
  });
}

export async function heldLocks(): Promise<string[]> {
  const { held = [] } =
    (await manager()
      ?.query()
      .catch(() => undefined)) ?? {};
  return held.map(({ name = '' }) => name);
}

export function whenFreed(name: string, act: () => void): void {
  manager()
    ?.request(name, act)
    .catch(() => undefined);
}
