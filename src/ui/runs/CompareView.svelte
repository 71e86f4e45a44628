<script lang="ts">
  import { answeredIn } from '../../formats/run-file';
  import { browserStore } from '../../formats/storage/database';
  import { detailOf, titleOf } from '../../experiments/describe';
  import { GridRun, type GridHead } from '../../jobs/grid/grid-run';
  import type { Result } from '../../experiments/results';
  import { EXACT } from '../../analysis/tally';
  import type { RunEntry } from '../../jobs/store';
  import { pooled } from '../../analysis/arms';
  import { armsOf, studyOf } from '../../analysis/study';
  import { messageOf } from '../../text/errors';
  import { addressOf } from '../views';
  import { aboutEntry } from './about';
  import Comparison from './Comparison.svelte';

  const { runs, ids }: { runs: RunEntry[]; ids: string[] } = $props();
  let measure = $state(EXACT);
  const SIDES = ['A', 'B'];

  async function readRun(id: string) {
    const { entry, head, results } = await browserStore.read(id, false);
    if (entry.kind !== GridRun.kind) throw new Error('It belongs to another view.');
    return { id, ...answeredIn({ ...(head as GridHead), results: results as Result[] }) };
  }

  const study = $derived(Promise.all(ids.map(readRun)).then((read) => [...armsOf(studyOf(read)).values()]));

  const choose = (chosen: string[]) => (location.hash = addressOf('runs', 'compare', ...chosen));
  const idsOf = (arms: Awaited<typeof study>) => arms.flat().map(({ id }) => id);

  function chooseArm(arms: Awaited<typeof study>, side: number, place: number) {
    choose(idsOf(arms.with(side, arms[place]).with(place, arms[side])));
  }

  function caption(arm: Awaited<typeof study>[number]): string {
    const { spec, answersBySeed } = pooled(arm);
    return `${titleOf(spec)} (${detailOf(spec, answersBySeed.length)})`;
  }
</script>

<section class="card" aria-label="Runs to compare">
  <a href={addressOf('runs')}>← All runs</a>
  {#if ids.length === 2}
    {#each SIDES as name, side (name)}
      <label>
        <b>{name}</b>
        <select
          aria-label="Run {name}"
          bind:value={() => ids[side], (id) => id && runs.length > 0 && choose(ids.with(side, id))}
        >
          {#each runs as run (run.id)}<option value={run.id}>{run.title} ({aboutEntry(run)})</option>{/each}
        </select>
      </label>
    {/each}
    <button onclick={() => choose(ids.toReversed())}>Swap</button>
  {:else}
    {#await study then arms}
      {#each arms.length > 1 ? SIDES : [] as name, side (name)}
        <label>
          <b>{name}</b>
          <select aria-label="Run {name}" bind:value={() => side, (place) => chooseArm(arms, side, place)}>
            {#each arms as arm, place (arm[0].id)}<option value={place}>{caption(arm)}</option>{/each}
          </select>
        </label>
      {/each}
      {#if arms.length > 1}<button onclick={() => chooseArm(arms, 0, 1)}>Swap</button>{/if}
    {:catch}
      <!-- The error stands below. -->
    {/await}
  {/if}
</section>
{#await study}
  <p class="card empty" role="status">Reading the runs…</p>
{:then arms}
  <Comparison arms={arms.map(pooled)} bind:measure />
{:catch error}
  <p class="problem" role="alert">Cannot open a run: {messageOf(error)}</p>
{/await}

<style>
  section,
  label {
    display: flex;
    align-items: center;
    gap: 0.5rem 1rem;
  }
  section {
    flex-wrap: wrap;
    padding-block: 0.6rem;
  }
  label {
    flex: 1 1 16rem;
    gap: 0.5rem;
    min-width: 0;
  }
  select {
    flex: auto;
    width: 0;
  }
</style>
