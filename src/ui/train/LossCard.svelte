<script lang="ts">
  import { recentLoss, tallySeenAndUnseen } from '../../runs/training/report';
  import type { SeedRun } from '../../runs/training/training';
  import { mean, rangeOf } from '../../stats/series';
  import { formatPercent } from '../../text/units';
  import Term from '../controls/Term.svelte';
  import { lossFigure } from '../figures/loss';
  import Plot from '../results/Plot.svelte';
  import Segmented from '../controls/Segmented.svelte';
  import type { Replay } from './replay.svelte';

  const { seeds, steps, replay }: { seeds: readonly SeedRun[]; steps: number; replay: Replay } = $props();
  const step = $derived(replay.shown.at(0)?.checkpoint.step);
  const lines = $derived(seeds.map(({ recipe, losses }) => ({ seed: recipe.seed, losses })));
  const figure = $derived(lossFigure.bind(undefined, lines, steps, step));

  const tallies = $derived(
    replay.shown.map(({ recipe, checkpoint }) => tallySeenAndUnseen(recipe, checkpoint.results)),
  );
  function accuracy(side: 'seen' | 'unseen') {
    const shares = tallies.filter((own) => own[side].n > 0).map((own) => own[side].correct / own[side].n);
    if (shares.length === 0) return { value: '–' };
    const { low, high } = shares.length > 1 ? rangeOf(shares) : tallies[0][side];
    return {
      value: formatPercent(mean(shares)),
      spread: `${shares.length > 1 ? 'Seeds' : '95% interval'}: ${formatPercent(low).slice(0, -1)}–${formatPercent(high)}`,
    };
  }
  const scores = $derived<Record<string, { value: string; spread?: string }>>({
    'Seen lengths': accuracy('seen'),
    'Unseen lengths': accuracy('unseen'),
    Loss: { value: step ? mean(replay.shown.map(({ losses }) => recentLoss(losses.slice(0, step)))).toFixed(3) : '–' },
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
      {#if replay.tested.length > 1}
        <Segmented
          label="Seed on show"
          options={[
            ['all', 'All seeds'],
            ...replay.tested.map(({ recipe }) => [recipe.seed, String(recipe.seed)] as const),
          ]}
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
