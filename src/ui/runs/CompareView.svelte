<script lang="ts">
  import { sideOf } from '../../formats/run-file';
  import type { RunEntry } from '../../formats/storage/database';
  import { readRun } from '../../formats/storage/stored-runs';
  import { messageOf } from '../../text/errors';
  import { addressOf } from '../views';
  import Comparison from './Comparison.svelte';

  const { runs, ids }: { runs: RunEntry[]; ids: string[] } = $props();
  const [first, second] = $derived(ids);
  const sides = $derived(Promise.all([first, second].map(async (id) => sideOf((await readRun(id, false)).file))));
  const choose = (chosen: string[]) => (location.hash = addressOf('runs', 'compare', ...chosen));
</script>

<section class="card" aria-label="Runs to compare">
  <a href={addressOf('runs')}>← All runs</a>
  {#each ['A', 'B'] as name, side (name)}
    <label>
      <b>{name}</b>
      <select
        aria-label="Run {name}"
        bind:value={() => ids[side], (id) => id && runs.length > 0 && choose(ids.with(side, id))}
      >
        {#each runs as { id, title, detail } (id)}<option value={id}>{title} ({detail})</option>{/each}
      </select>
    </label>
  {/each}
  <button onclick={() => choose(ids.toReversed())}>Swap</button>
</section>
{#await sides}
  <p class="card empty" role="status">Reading the runs…</p>
{:then [a, b]}
  <Comparison {a} {b} />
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
    width: 100%;
  }
</style>
