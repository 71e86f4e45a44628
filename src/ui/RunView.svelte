<script lang="ts">
  import { untrack } from 'svelte';
  import { MAX_PROBE_ITEMS } from '../probes/curve';
  import type { Result } from '../runs/grid/results';
  import { LIMITS } from '../runs/grid/schema';
  import { shownCells } from '../runs/grid/spec';
  import { interventionName } from '../runs/interventions/settings';
  import { isUnderWay } from '../runs/store';
  import type { Cell } from '../tasks/grid';
  import Frame from './Frame.svelte';
  import BenchmarkCard from './results/BenchmarkCard.svelte';
  import BreakingLengthsCard from './results/BreakingLengthsCard.svelte';
  import CurvesCard from './results/CurvesCard.svelte';
  import HeatmapCard from './results/HeatmapCard.svelte';
  import ItemsCard from './results/ItemsCard.svelte';
  import RunStatus from './results/RunStatus.svelte';
  import TaskCard from './results/TaskCard.svelte';
  import TinyModelNote from './results/TinyModelNote.svelte';
  import type { Session } from './session.svelte';
  import RunControls from './setup/RunControls.svelte';
  import RunKind from './setup/RunKind.svelte';
  import RunSettings from './setup/RunSettings.svelte';
  import { linkTo } from './views';

  const { session }: { session: Session } = $props();
  let chosen = $state.raw<Cell>();
  const isBusy = $derived(session.host.isBusy);
  const spec = $derived(session.spec);
  const results = $derived(session.shown?.results);
  const finished = $derived(results?.length && !isUnderWay(session.shown?.status) ? session.shown?.work : undefined);

  const answersBySeed = $derived(session.shown?.work.head.counts ? session.shown.work.answersBySeed : [results ?? []]);
  const curve = $derived(session.shown?.work.curve(session.draft.position, session.target));
  /** What one press adds, for each cell of the grid. */
  const FURTHER_A_CELL = 4;
  const further = $derived(Math.min(FURTHER_A_CELL * shownCells(spec).length, LIMITS.extra - spec.experiment.extra));
  const canSharpen = $derived(
    session.shown?.status === 'done' &&
      session.shown.work.hasActivations &&
      !spec.shard &&
      !spec.itemSet &&
      further > 0,
  );

  const curveMessage = $derived.by(() => {
    if (!session.shown) return 'A linear probe reads each layer as the model answers. Its curve appears here.';
    const { fits, hasActivations } = session.shown.work;
    if (fits.error || curve) return fits.error;
    if (!hasActivations)
      return spec.origin
        ? 'It ran elsewhere, so there are no activations to probe.'
        : 'It was saved without activations, and with no curve for this position.';
    return results?.length ? 'Fitting…' : 'Waiting for the first answers.';
  });

  async function inspect(result: Result) {
    const { problemOf } = await import('../runs/inspection/problem');
    location.href = await linkTo('inspect', {
      experiment: spec.experiment,
      problem: problemOf(result, spec.experiment),
      cell: { type: result.type, length: result.length },
    });
  }

  $effect.pre(() => {
    void isBusy;
    untrack(() => void session.welcome());
  });
</script>

<Frame view="run" {isBusy}>
  {#snippet lead()}<RunKind />{/snippet}
  {#snippet settings()}<RunSettings {session} />{/snippet}
  {#snippet controls()}<RunControls {session} />{/snippet}
  <RunStatus {session} />
  {#if session.benchmark}
    <BenchmarkCard benchmark={session.benchmark} onclose={() => (session.benchmark = undefined)} />
  {/if}
  {#if spec.recipe && (session.isTiny || !session.phase)}<TinyModelNote {session} recipe={spec.recipe} />{/if}
  <div class="figures">
    <HeatmapCard {spec} {answersBySeed} bind:chosen>
      {#if canSharpen}
        <button
          title="Asks {further} more items, in the cells whose intervals are widest"
          disabled={isBusy}
          onclick={() => session.desk.resume((run) => run.addFurther(further))}
        >
          Sharpen
        </button>
      {/if}
    </HeatmapCard>
    <CurvesCard
      {spec}
      layers={session.shown?.work.model.layers}
      curves={curve ? [curve] : []}
      message={curveMessage}
      bind:target={() => session.target, (target) => session.showCurve(target, session.draft.position)}
    >
      <label>
        Read at the last token of the
        <select bind:value={() => session.draft.position, (position) => session.showCurve(session.target, position)}>
          <option value="answer">answer</option>
          <option value="prompt">prompt</option>
        </select>
      </label>{#if results && results.length > MAX_PROBE_ITEMS}, on the first {MAX_PROBE_ITEMS.toLocaleString('en')} items{/if}.
    </CurvesCard>
  </div>
  {#if finished && !spec.origin && interventionName(spec.experiment)}
    {#await import('./why/InterventionCard.svelte') then { default: InterventionCard }}<InterventionCard
        {session}
        run={finished}
      />{/await}
  {/if}
  <ItemsCard {spec} results={results ?? []} bind:chosen oninspect={spec.origin ? undefined : inspect} />
  {#if finished && results}
    {#await import('./why/WhyCard.svelte') then { default: WhyCard }}<WhyCard
        {session}
        run={finished}
        {results}
      />{/await}
  {/if}
  <div class="figures">
    <TaskCard experiment={spec.experiment} />
    {#if answersBySeed[0].length > 0 && session.shown?.status !== 'running'}<BreakingLengthsCard
        sides={[{ spec, answersBySeed }]}
      />{/if}
  </div>
</Frame>

<style>
  select {
    padding: 0 0.15rem;
    border-radius: 5px;
  }
</style>
