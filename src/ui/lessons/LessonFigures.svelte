<script lang="ts">
  import { titleOf } from '../../runs/grid/describe';
  import { typesOf } from '../../runs/lessons/evidence';
  import { curveFigure } from '../figures/curves';
  import { specTitle } from '../figures/figure';
  import { transferFigure } from '../figures/transfer';
  import Heatmap from '../results/Heatmap.svelte';
  import Plot from '../results/Plot.svelte';
  import { addressOf } from '../views';
  import { auditFigure, lengthsFigure } from './figures';
  import type { LessonSession } from './lesson-session.svelte';

  const { taken }: { taken: LessonSession } = $props();
  const { figures } = $derived(taken.lesson);
  const runs = $derived(
    taken.planned.map((planned, index) => {
      const seeds = taken.runs.filter((_, place) => taken.study.runs[place].id === planned.id);
      const answersBySeed = seeds.length > 0 ? seeds.map(({ results }) => results) : [[]];
      return { ...planned, ...taken.evidence?.[index], view: seeds.at(-1), answersBySeed };
    }),
  );

  async function openInRun(id: string) {
    await taken.session.show(id);
    location.hash = addressOf('run');
  }
</script>

{#if figures.includes('lengths')}
  <section class="card">
    <Plot label="Accuracy by length" height={25} figure={lengthsFigure.bind(undefined, runs)} />
  </section>
{/if}
{#each runs as { id, name, spec, view, answersBySeed, audit, transfer } (id)}
  {const position = $derived(spec.experiment.position)}
  {const title = $derived(titleOf(spec))}
  {const suffix = $derived(runs.length > 1 ? `: ${name}` : '')}
  {#each figures.filter((figure) => figure !== 'lengths') as figure, index (index)}
    <section class="card">
      {#if figure === 'heatmap'}
        <Heatmap
          label="Accuracy by type and length{suffix}"
          height={15 + 2.1 * Math.max(3, spec.experiment.types.length)}
          {spec}
          {answersBySeed}
        />
      {:else if figure === 'curve'}
        {const curve = $derived(view?.work.curve(position, 'correctness'))}
        <Plot
          label="Probe score by layer{suffix}"
          height={25}
          figure={curveFigure.bind(
            undefined,
            specTitle(spec),
            'correctness',
            view?.work.model.layers,
            curve ? [curve] : [],
          )}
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
  {/each}
{/each}
{#if taken.runs.length > 0 && !taken.isBusy}
  <div class="tools">
    <span class="note">To see the items, or to ask more:</span>
    {#each runs as { id, name, view } (id)}
      {const stored = $derived(view?.work.id)}
      {#if stored}<button onclick={() => openInRun(stored)}>Open “{name}”</button>{/if}
    {/each}
  </div>
{/if}
