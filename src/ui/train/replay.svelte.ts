import type { SeedRun, TrainingCheckpoint } from '../../runs/training/training';

/** Which checkpoint of which seeds is on show. Until the user chooses, it follows the training. */
export class Replay {
  /** A checkpoint's place in its seed's list. */
  place = $state<number>();
  seed = $state<number | 'all'>();

  constructor(private readonly source: () => { seeds: readonly SeedRun[]; isBusy: boolean }) {}

  /** The seeds that have a checkpoint. */
  readonly tested = $derived.by(() => this.source().seeds.filter(({ checkpoints }) => checkpoints.length > 0));
  readonly shownSeed = $derived.by(
    () => this.seed ?? (this.source().isBusy ? this.tested.at(-1)?.recipe.seed : undefined) ?? 'all',
  );
  private readonly chosen = $derived(this.tested.filter(({ recipe }) => [recipe.seed, 'all'].includes(this.shownSeed)));
  readonly lastPlace = $derived(Math.max(0, ...this.chosen.map(({ checkpoints }) => checkpoints.length - 1)));
  readonly shownPlace = $derived(Math.min(this.place ?? Infinity, this.lastPlace));

  /** Each chosen seed that has come that far. */
  readonly shown = $derived(
    this.chosen.flatMap((run): (SeedRun & { checkpoint: TrainingCheckpoint })[] =>
      this.shownPlace < run.checkpoints.length ? [{ ...run, checkpoint: run.checkpoints[this.shownPlace] }] : [],
    ),
  );

  /** At the far end, it follows the training again. */
  moveTo(place: number): void {
    this.place = place < this.lastPlace ? place : undefined;
  }

  reset(): void {
    this.place = this.seed = undefined;
  }
}
