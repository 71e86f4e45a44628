<script lang="ts">
  import type { Focus } from '../../jobs/lab/analyses';
  import Plot from '../results/Plot.svelte';
  import { accuracyFigure } from '../../figures/set-accuracy';
  import FocusBar from './FocusBar.svelte';
  import type { LabView } from './lab-session.svelte';

  interface Props {
    view: LabView;
    focus: Focus;
    /** A row and a column. */
    chosen: [number, number] | undefined;
  }
  let { view, focus = $bindable(), chosen = $bindable() }: Props = $props();
  const { job: lab, results } = $derived(view);
  const scope = $derived(lab.analyses.scope(focus.scope));
  const figure = $derived(accuracyFigure.bind(undefined, { title: lab.title(focus.scope), scope, chosen }, results));
</script>

<section class="card">
  <header><h2>Where does it fail?</h2></header>
  <FocusBar {lab} bind:focus shown={['scope']} />
  <Plot label="Accuracy by type and length" {figure} oncell={({ row, column }) => (chosen = [row, column])} />
  <p class="note">
    Click a cell to list its items. Faint cells have few.
    {#if scope.sets.length > 1}Choose one set for its own types and lengths.{/if}
  </p>
</section>
