import type { Checkpoint } from '../../analysis/training-report';
import { groupBy } from '../../stats/series';

/** Which of a training's checkpoints are on show. Until the user chooses, it follows the training. */
export class Replay {
  place = $state<number>();
  seed = $state<number | 'all'>();

  constructor(private readonly source: () => { checkpoints: readonly Checkpoint[]; isBusy: boolean }) {}

  /** Those that have a checkpoint. */
  readonly seeds = $derived.by(() => [...groupBy(this.source().checkpoints, ({ seed }) => seed).keys()]);
  readonly shownSeed = $derived.by(() => this.seed ?? (this.source().isBusy ? this.seeds.at(-1) : undefined) ?? 'all');
  private readonly byStep = $derived.by(() => {
    const chosen = this.source().checkpoints.filter(({ seed }) => [seed, 'all'].includes(this.shownSeed));
    const inOrder = chosen.toSorted((a, b) => a.step - b.step);
    return [...groupBy(inOrder, ({ step }) => step).values()];
  });
  readonly lastPlace = $derived(Math.max(0, this.byStep.length - 1));
  readonly shownPlace = $derived(Math.min(this.place ?? Infinity, this.lastPlace));
  /** That step's checkpoint of each chosen seed that has one. */
  readonly shown = $derived(this.byStep.at(this.shownPlace) ?? []);

  /** At the far end, it follows the training again. */
  moveTo(place: number): void {
    this.place = place < this.lastPlace ? place : undefined;
  }

  reset(): void {
    this.place = this.seed = undefined;
  }
}
