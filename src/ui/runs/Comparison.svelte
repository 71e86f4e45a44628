<script lang="ts">
  import { compareRuns, hasItems, type Side } from '../../runs/studies/compare';
  import { EXACT } from '../../runs/grid/tally';
  import { check } from '../checked';
  import Term from '../controls/Term.svelte';
  import { differenceFigure } from '../figures/difference';
  import BreakingLengthsCard from '../results/BreakingLengthsCard.svelte';
  import Heatmap from '../results/Heatmap.svelte';
  import MeasureChoice from '../results/MeasureChoice.svelte';
  import Plot from '../results/Plot.svelte';
  import { comparisonSummary } from './comparison-summary';

  const { a, b }: { a: Side; b: Side } = $props();
  let measure = $state(EXACT);
  const { valid: comparison, problem } = $derived(check(() => compareRuns(a, b, measure)));
  const sides = $derived([
    { name: 'A', ...a },
    { name: 'B', ...b },
  ]);
</script>

{#if problem}<p class="problem" role="alert">These runs cannot be compared. {problem}</p>{/if}
<div class="figures even">
  {#each sides as { name, spec, answersBySeed } (name)}
    <section class="card">
      <header><h2>Run {name}</h2></header>
      <Heatmap label="Run {name} by type and length" {spec} {measure} {answersBySeed} />
    </section>
  {/each}
</div>
{#if comparison}
  <div class="figures">
    <section class="card" aria-label="Difference">
      <header>
        <h2>Where do they differ?</h2>
        {#if hasItems(a, b)}<MeasureChoice task={a.spec.experiment.task} bind:measure />{/if}
      </header>
      <p>{comparisonSummary(comparison)}</p>
      <Plot label="Difference by type and length" figure={differenceFigure.bind(undefined, a.spec, comparison)} />
      <p class="note">
        Outlined cells differ at the 5% level after <Term name="Holm’s correction" />; the others are pale. Where both
        runs asked the same items, it is a <Term name="paired test" /> on those.
      </p>
    </section>
    <BreakingLengthsCard {sides} />
  </div>
{/if}
