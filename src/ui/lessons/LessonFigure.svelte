<script lang="ts">
  import { titleOf } from '../../experiments/describe';
  import { typesOf } from '../../lessons/evidence';
  import { mistakesOf } from '../../analysis/mistakes';
  import { curveFigure } from '../../figures/curves';
  import { specTitle } from '../../figures/figure';
  import { transferFigure } from '../../figures/transfer';
  import Heatmap from '../results/Heatmap.svelte';
  import Plot from '../results/Plot.svelte';
  import { answerLengthFigure, heightFor, stoppingFigure, tokenMapFigure } from '../../figures/why';
  import SideBySide from '../why/SideBySide.svelte';
  import { auditFigure, lengthsFigure } from '../../figures/lessons';
  import type { Arm, Card } from './cards';

  const { card, arms }: { card: Card; arms: Arm[] } = $props();

  const { figure } = $derived(card);
  const { name, spec, view, answersBySeed, audit, transfer, stopping, labelMap } = $derived(card.arm);
  const position = $derived(spec.experiment.position);
  const title = $derived(titleOf(spec));
  const suffix = $derived(arms.length > 1 ? `: ${name}` : '');
</script>

<section class="card" aria-label={figure === 'attention' ? 'Side by side' : undefined}>
  {#if figure === 'lengths'}
    <Plot label="Accuracy by length" height={25} figure={lengthsFigure.bind(undefined, arms)} />
  {:else if figure === 'attention'}
    <SideBySide sides={arms.flatMap(({ written }) => written ?? [])} />
  {:else if figure === 'heatmap'}
    <Heatmap
      label="Accuracy by type and length{suffix}"
      height={17 + 2.1 * Math.max(3, spec.experiment.types.length)}
      {spec}
      {answersBySeed}
    />
  {:else if figure === 'curve'}
    {const curve = $derived(view?.job.curve(position, 'correctness'))}
    <Plot
      label="Probe score by layer{suffix}"
      height={25}
      figure={curveFigure.bind(undefined, specTitle(spec), 'correctness', view?.job.model.layers, curve ? [curve] : [])}
    />
  {:else if figure === 'answer-length'}
    {const mistakes = $derived(mistakesOf(spec.experiment.task, answersBySeed.flat()))}
    <Plot
      label="Answer length against the right one{suffix}"
      height={22}
      figure={answerLengthFigure.bind(undefined, spec, mistakes)}
    />
  {:else if figure === 'stopping' && stopping}
    <Plot
      label="Probability of stopping by length{suffix}"
      height={30}
      figure={stoppingFigure.bind(undefined, spec, stopping)}
    />
  {:else if figure === 'token-probe' && labelMap && 'lengths' in labelMap}
    <Plot
      label="Token probe by layer and length{suffix}"
      height={heightFor(4 + labelMap.lengths[0].scores.length)}
      figure={tokenMapFigure.bind(undefined, spec, labelMap)}
    />
  {:else if figure === 'audit'}
    <Plot label="The probe and its rivals{suffix}" height={22} figure={auditFigure.bind(undefined, title, audit)} />
  {:else}
    {const axis = $derived({ title: 'Type', names: typesOf(spec).map((type) => type.name) })}
    {const focus = $derived({
      site: 'residual',
      position: position === 'prompt' ? 'prompt' : 'final',
      layer: 'auto',
    } as const)}
    <Plot
      label="Transfer matrix{suffix}"
      height={15 + 2.8 * axis.names.length}
      figure={transferFigure.bind(undefined, { title, focus, axis, measure: 'auc' }, transfer)}
    />
  {/if}
</section>
