<script lang="ts">
  import { spreadOf, type Answered } from '../../runs/studies/study';
  import { recentLoss } from '../../runs/training/report';
  import type { SeedProgress } from '../../runs/training/training';
  import { mean } from '../../stats/series';
  import { cellKey } from '../../tasks/grid';
  import { formatPercent } from '../../text/units';
  import { trainedCells, type Recipe } from '../../training/recipe';
  import Segmented from '../controls/Segmented.svelte';
  import Term from '../controls/Term.svelte';
  import { lossFigure } from '../figures/loss';
  import Plot from '../results/Plot.svelte';
  import type { Replay } from './replay.svelte';

  const {
    seeds,
    recipe,
    arm,
    replay,
  }: { seeds: readonly SeedProgress[]; recipe: Recipe; arm: Answered; replay: Replay } = $props();

  const step = $derived(replay.shown.at(0)?.step);
  const figure = $derived(lossFigure.bind(undefined, seeds, recipe.steps, step));
  const trained = $derived(new Set(trainedCells(recipe).map(cellKey)));

  function accuracy(isSeen: boolean) {
    const spread = spreadOf(arm, (cell) => trained.has(cellKey(cell)) === isSeen);
    if (!spread) return { value: '–' };
    const range = `${formatPercent(spread.low).slice(0, -1)}–${formatPercent(spread.high)}`;
    return { value: formatPercent(spread.score), spread: `${spread.seeds > 1 ? 'Seeds' : '95% interval'}: ${range}` };
  }

  const losses = $derived(
    seeds
      .filter(({ seed }) => replay.shown.some((own) => own.seed === seed))
      .map(({ losses }) => recentLoss(losses.slice(0, step))),
  );
  const scores = $derived<Record<string, { value: string; spread?: string }>>({
    'Seen lengths': accuracy(true),
    'Unseen lengths': accuracy(false),
    Loss: { value: losses.length > 0 ? mean(losses).toFixed(3) : '–' },
  });
</script>

<section class="card figures" aria-label="Loss and checkpoints">
  <div>
    <h2>Does it learn? <span class="note"><Term name="loss" text="Loss" /> on the answers, by step</span></h2>
    <Plot label="Loss by step" {figure} height={8.5} />
  </div>
  <div class="checkpoint">
    <header>
      <h2>
        {#if step}<Term name="checkpoint" text="Checkpoint" /> at step {step.toLocaleString('en')}{:else}No <Term
            name="checkpoint"
          /> yet{/if}
      </h2>
      {#if replay.seeds.length > 1}
        <Segmented
          label="Seed on show"
          options={[['all', 'All seeds'], ...replay.seeds.map((seed) => [seed, String(seed)] as const)]}
          bind:value={() => replay.shownSeed, (seed) => (replay.seed = seed)}
        />
      {/if}
    </header>
    <input
      type="range"
      aria-label="Checkpoint"
      aria-valuetext="Step {step ?? 0}"
      disabled={replay.lastPlace === 0}
      max={replay.lastPlace}
      value={replay.shownPlace}
      oninput={({ currentTarget }) => replay.moveTo(currentTarget.valueAsNumber)}
    />
    <dl>
      {#each Object.entries(scores) as [name, { value, spread }] (name)}
        <div>
          <dt class="note">{name}</dt>
          <dd>{value}</dd>
          <dd class="note">{spread}&nbsp;</dd>
        </div>
      {/each}
    </dl>
  </div>
</section>

<style>
  section {
    padding-block: 0.8rem 0.5rem;
  }
  h2 span {
    margin-left: 0.4rem;
    font-weight: 400;
  }
  .checkpoint {
    display: grid;
    align-content: start;
    gap: 0.5rem;
    padding-left: 0.6rem;
  }
  header {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    min-height: 2.3rem;
  }
  dl {
    display: grid;
    grid-template-columns: 3fr 3fr 1.4fr;
  }
  dd:not(.note) {
    font-size: 1.7rem;
    font-variant-numeric: tabular-nums;
    font-weight: 620;
    line-height: 1.2;
  }
</style>
