<script lang="ts">
  import type { PlotDatum } from 'plotly.js';
  import type { Experiment } from '../../experiment/schema';
  import type { Cell } from '../../tasks/grid';
  import { heatmapAxes, heatmapFigure } from '../figures/heatmap';
  import type { Session } from '../session.svelte';
  import Plot from './Plot.svelte';

  let { session, chosen = $bindable() }: { session: Session; chosen: Cell | undefined } = $props();
  const experiment = $derived(session.shownExperiment);
  const results = $derived(session.run?.results);
  const figure = $derived(heatmapFigure.bind(undefined, experiment, results ?? [], chosen));

  function choose({ data, x, y }: PlotDatum) {
    if (data.type === 'heatmap') chosen = { type: heatmapAxes(experiment).types[Number(y)], length: Number(x) };
  }

  function regimeNote({ regime, prompt, alignment, includeSeen }: Experiment): string {
    if (regime === 'core') return '';
    const outlined = includeSeen ? 'Outlined cells have seen lengths. ' : '';
    if (prompt === 'baseline')
      return `${outlined}Nothing is trained here and Baseline has no study examples, so the regime only picks the cells.`;
    return `${outlined}Nothing is trained here: the study examples have ${alignment === 'aligned' ? 'held-out' : 'the seen'} lengths.`;
  }
</script>

<section class="card">
  <header><h2>Where does it fail?</h2></header>
  <Plot label="Accuracy by type and length" {figure} onpoint={choose} />
  <p class="note">
    Faint cells have few items; blank ones cannot exist or were not asked for. The rules pick premises with no
    reasoning.
    {regimeNote(experiment)}
  </p>
</section>
