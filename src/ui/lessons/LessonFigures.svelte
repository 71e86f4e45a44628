<script lang="ts">
  import { titleOf } from '../../runs/grid/describe';
  import { GridRun } from '../../runs/grid/grid-run';
  import type { Result } from '../../runs/grid/results';
  import { interventionName } from '../../runs/interventions/settings';
  import { typesOf } from '../../runs/lessons/evidence';
  import type { PlannedRun } from '../../runs/studies/study-runner';
  import { Training } from '../../runs/training/training';
  import { mistakesOf } from '../../runs/why/mistakes';
  import type { Work } from '../../runs/work';
  import { PageDesk } from '../page-desk.svelte';
  import { curveFigure } from '../../figures/curves';
  import { specTitle } from '../../figures/figure';
  import { transferFigure } from '../../figures/transfer';
  import Heatmap from '../results/Heatmap.svelte';
  import Plot from '../results/Plot.svelte';

  import { answerLengthFigure, heightFor, stoppingFigure, tokenMapFigure } from '../why/figures';
  import SideBySide from '../why/SideBySide.svelte';
  import { auditFigure, lengthsFigure } from './figures';
  import type { LessonSession } from './lesson-session.svelte';

  const { taken }: { taken: LessonSession } = $props();
  const { figures } = $derived(taken.lesson);
  const runs = $derived(
    taken.planned.map((planned, index) => {
      const seeds = taken.runs.filter((_, place) => taken.study.runs[place].id === planned.id);
      const answersBySeed = seeds.length > 0 ? seeds.map(({ results }) => results) : [answersSoFar(planned)];
      return { ...planned, ...taken.evidence?.[index], view: seeds.at(-1), answersBySeed };
    }),
  );

  const written = $derived(runs.flatMap((run) => run.written ?? []));

  /** Of a model that is being tuned, at its latest test. */
  function answersSoFar({ tuned }: PlannedRun): Result[] {
    const { results = [], partial } = taken.study.training ?? {};
    const tests = partial ? [...results, partial] : results;
    return tests.findLast(({ step }) => tuned && step > 0 === tuned.step > 0)?.results ?? [];
  }

  async function open({ id }: Work, kind: string) {
    const desk = PageDesk.byKind.get(kind);
    if (!desk || !id) return;
    await desk.show(id);
    location.hash = desk.address;
  }
</script>

{#if figures.includes('lengths')}
  <section class="card">
    <Plot label="Accuracy by length" height={25} figure={lengthsFigure.bind(undefined, runs)} />
  </section>
{/if}
{#if written.length > 0}<section class="card" aria-label="Side by side"><SideBySide sides={written} /></section>{/if}
{#each runs as { id, name, spec, view, answersBySeed, audit, transfer, stopping, labelMap } (id)}
  {const position = $derived(spec.experiment.position)}
  {const title = $derived(titleOf(spec))}
  {const suffix = $derived(runs.length > 1 ? `: ${name}` : '')}
  {const isPlain = $derived(!interventionName(spec.experiment))}
  {const shown = $derived<Partial<Record<string, unknown>>>({
    lengths: false,
    attention: false,
    'answer-length': isPlain && answersBySeed[0].length > 0,
    stopping: !!stopping,
    'token-probe': !!labelMap && 'lengths' in labelMap,
  })}
  {#each figures.filter((figure) => shown[figure] ?? true) as figure, index (index)}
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
      {:else if figure === 'answer-length'}
        {const mistakes = $derived(mistakesOf(spec.experiment.task, answersBySeed.flat()))}
        <Plot
          label="Answer length against gold length{suffix}"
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
  {/each}
{/each}
{#if taken.runs.length > 0 && !taken.isBusy}
  <div class="tools">
    <span class="note">To see the items, or to ask more:</span>
    {#each runs as { id, name, view } (id)}
      {#if view?.work.id}<button onclick={() => open(view.work, GridRun.kind)}>Open “{name}”</button>{/if}
    {/each}
    {const { training } = $derived(taken.study)}
    {#if training?.id}<button onclick={() => open(training, Training.kind)}>Open the tuning</button>{/if}
  </div>
{/if}
