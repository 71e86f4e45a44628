<script lang="ts">
  import { experimentCells } from '../../experiment/schema';
  import { counted } from '../../text/units';
  import { cellKey, type Cell } from '../../tasks/grid';
  import { inferenceType } from '../../tasks/premise-selection/types';
  import type { RunView } from '../session.svelte';
  import ItemRow from './ItemRow.svelte';
  import SampleItem from './SampleItem.svelte';

  let { run, chosen = $bindable() }: { run: RunView | undefined; chosen: Cell | undefined } = $props();
  const LATEST = 3;
  const PAGE = 25;

  const experiment = $derived(run?.experiment);
  const results = $derived(run?.results ?? []);
  const cells = $derived(experiment ? experimentCells(experiment) : []);
  const key = $derived(chosen && cellKey(chosen));
  const cell = $derived(cells.find((candidate) => cellKey(candidate) === key));
  const inCell = $derived(cell ? results.filter((result) => cellKey(result) === key) : []);
  let limit = $derived(cell ? PAGE : 0);
  const listed = $derived(cell ? inCell.slice(0, limit) : results.slice(-LATEST).reverse());
</script>

<section class="card" aria-label="Items">
  {#if results.length === 0}
    <SampleItem />
  {:else}
    <header>
      <div>
        {#if cell}
          {const { name, pattern } = $derived(inferenceType(cell.type))}
          <h2>
            Type {cell.type}, length {cell.length}: {inCell.filter(({ correct }) => correct).length} of {counted(
              inCell.length,
              'item',
            )} right
          </h2>
          <p class="note">{name}: {pattern}. An arrow is a chain of “all” premises.</p>
        {:else}
          <h2>Latest answers</h2>
          <p class="note">Click a cell of the heatmap to list its items.</p>
        {/if}
      </div>
      <select
        aria-label="Cell"
        bind:value={() => (cell ? key : ''), (value) => (chosen = cells.find((option) => cellKey(option) === value))}
      >
        <option value="">Latest answers</option>
        {#each cells as option (cellKey(option))}
          <option value={cellKey(option)}>Type {option.type}, length {option.length}</option>
        {/each}
      </select>
    </header>
    <ul>
      {#each listed as result (result.id)}<ItemRow {result} />{/each}
    </ul>
    {#if inCell.length > limit}<button onclick={() => (limit += PAGE)}>Show more</button>{/if}
  {/if}
</section>

<style>
  ul {
    margin: 0.7rem 0 0;
    padding: 0;
  }
</style>
