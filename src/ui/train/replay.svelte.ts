import { studyOf } from '../../analysis/arms';
import type { Checkpoint } from '../../analysis/training-report';

/** A training's checkpoints as a study, with an arm for each step. Until the user chooses, it follows the training. */
export class Replay {
  place = $state<number>();
  seed = $state<number | 'all'>();

  constructor(private readonly source: () => { checkpoints: readonly Checkpoint[]; isBusy: boolean }) {}

  /** Those that have a checkpoint. */
  readonly seeds = $derived.by(() => studyOf(this.source().checkpoints, ({ seed }) => seed).map(({ name }) => name));
  readonly shownSeed = $derived.by(() => this.seed ?? (this.source().isBusy ? this.seeds.at(-1) : undefined) ?? 'all');
  private readonly arms = $derived.by(() => {
    const chosen = this.source().checkpoints.filter(({ seed }) => [seed, 'all'].includes(this.shownSeed));
    return studyOf(chosen, ({ step }) => step).sort((a, b) => a.name - b.name);
  });
  readonly lastPlace = $derived(Math.max(0, this.arms.length - 1));
  readonly shownPlace = $derived(Math.min(this.place ?? Infinity, this.lastPlace));
  /** That step's checkpoint of each chosen seed that has one. */
  readonly shown = $derived(this.arms.at(this.shownPlace)?.runs ?? []);

  /** At the far end, it follows the training again. */
  moveTo(place: number): void {
    this.place = place < this.lastPlace ? place : undefined;
  }

  reset(): void {
    this.place = this.seed = undefined;
  }
}
