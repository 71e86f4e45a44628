<script lang="ts">
  import { untrack } from 'svelte';
  import type { Result } from '../runs/grid/results';
  import { LIMITS } from '../runs/grid/schema';
  import { shownCells } from '../runs/grid/spec';
  import { MAX_PROBE_ITEMS } from '../probes/curve';
  import type { Cell } from '../tasks/grid';
  import Frame from './Frame.svelte';
  import BenchmarkCard from './results/BenchmarkCard.svelte';
  import CurvesCard from './results/CurvesCard.svelte';
  import BreakingLengthsCard from './results/BreakingLengthsCard.svelte';
  import HeatmapCard from './results/HeatmapCard.svelte';
  import ItemsCard from './results/ItemsCard.svelte';
  import RunStatus from './results/RunStatus.svelte';
  import TaskCard from './results/TaskCard.svelte';
  import TinyModelNote from './results/TinyModelNote.svelte';
  import type { Session } from './session.svelte';
  import RunControls from './setup/RunControls.svelte';
  import RunSettings from './setup/RunSettings.svelte';
  import { linkTo } from './views';

  const { session }: { session: Session } = $props();
  let chosen = $state.raw<Cell>();
  const spec = $derived(session.spec);
  const results = $derived(session.run?.results);

  const answersBySeed = $derived(session.run?.open.counts?.map(({ cells }) => cells) ?? [results ?? []]);
  const curve = $derived(session.run?.open.curve(session.draft.position, session.target));
  /** What one press adds, for each cell of the grid. */
  const FURTHER_A_CELL = 4;
  const further = $derived(Math.min(FURTHER_A_CELL * shownCells(spec).length, LIMITS.extra - spec.experiment.extra));
  const canSharpen = $derived(
    session.run?.status === 'done' && session.run.open.canGrow && !spec.shard && !spec.itemSet && further > 0,
  );

  const curveMessage = $derived.by(() => {
    if (!session.run) return 'A linear probe reads each layer as the model answers. Its curve appears here.';
    const { curves } = session.run.open;
    if (curves?.error || curve) return curves?.error;
    if (!curves)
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
    if (!session.borrower) untrack(() => void session.greet());
  });
</script>

<Frame view="run" isBusy={session.isBusy}>
  {#snippet settings()}<RunSettings {session} />{/snippet}
  {#snippet controls()}<RunControls {session} />{/snippet}
  <RunStatus {session} />
  {#if session.benchmark?.status === 'done'}
    <BenchmarkCard benchmark={session.benchmark} onclose={() => (session.benchmark = undefined)} />
  {/if}
  {#if spec.recipe && !session.isLoadingPretrained}<TinyModelNote {session} recipe={spec.recipe} />{/if}
  <div class="figures">
    <HeatmapCard {spec} {answersBySeed} bind:chosen>
      {#if canSharpen}
        <button
          title="Asks {further} more items, in the cells whose intervals are widest"
          disabled={session.isBusy}
          onclick={() => session.resume(further)}
        >
          Sharpen
        </button>
      {/if}
    </HeatmapCard>
    <CurvesCard
      {spec}
      layers={session.run?.open.model.layers}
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
  <ItemsCard {spec} results={results ?? []} bind:chosen oninspect={spec.origin ? undefined : inspect} />
  <div class="figures">
    <TaskCard experiment={spec.experiment} />
    {#if answersBySeed[0].length > 0 && session.run?.status !== 'running'}<BreakingLengthsCard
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
