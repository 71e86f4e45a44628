<script lang="ts">
  import type { PlotDatum } from 'plotly.js';
  import type { ResultsBySeed } from '../../experiment/tally';
  import { shownCells, type Subject } from '../../experiment/trained';
  import type { Cell } from '../../tasks/grid';
  import { TASKS } from '../../tasks/registry';
  import { heatmapAxes, heatmapFigure } from '../figures/heatmap';
  import Plot from './Plot.svelte';

  interface Props {
    subject: Subject;
    resultsBySeed: ResultsBySeed;
    chosen: Cell | undefined;
  }
  let { subject, resultsBySeed, chosen = $bindable() }: Props = $props();
  const figure = $derived(heatmapFigure.bind(undefined, subject, resultsBySeed, chosen));
  const hasRules = $derived(Object.keys(TASKS[subject.experiment.task].rules).length > 0);

  function choose({ data, x, y }: PlotDatum) {
    if (data.type === 'heatmap') chosen = { type: heatmapAxes(subject.experiment).types[Number(y)], length: Number(x) };
  }

  const regimeNote = $derived.by(() => {
    const { regime, prompt, alignment, includeSeen, adapter } = subject.experiment;
    if (subject.recipe) {
      return shownCells(subject).some(({ shared }) => shared)
        ? 'Outlined cells were trained on, with other items. Those marked * have too few questions to hold any back.'
        : 'Outlined cells were trained on, with other items.';
    }
    if (regime === 'core') return '';
    const outlined = includeSeen ? 'Outlined cells have seen lengths. ' : '';
    if (adapter) return `${outlined}The regime should be the one that the adapter was trained on.`;
    if (prompt === 'baseline')
      return `${outlined}Nothing is trained here and Baseline has no study examples, so the regime only picks the cells.`;
    return `${outlined}Nothing is trained here: the study examples have ${alignment === 'aligned' ? 'held-out' : 'the seen'} lengths.`;
  });
</script>

<section class="card">
  <header><h2>Where does it fail?</h2></header>
  <Plot label="Accuracy by type and length" {figure} onpoint={choose} />
  <p class="note">
    {regimeNote}
    Faint cells have few items; blank ones cannot exist or were not asked for.
    {#if hasRules}A rule answers with no reasoning.{/if}
  </p>
</section>
