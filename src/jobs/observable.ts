/** State that tells its listeners of every change, with no framework. */
export class Observable {
  private readonly listeners = new Set<() => void>();

  /** Returns what ends it. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  protected readonly changed = (): void => {
    for (const listener of this.listeners) listener();
  };
}
