<script lang="ts">
  import type { Result } from '../../experiments/results';
  import { shownCells, type RunSpec } from '../../experiments/spec';
  import { groupBy } from '../../stats/series';
  import { cellKey, type Cell } from '../../tasks/grid';
  import { TASKS } from '../../tasks/registry';
  import { counted } from '../../text/units';
  import ItemRow from './ItemRow.svelte';

  interface Props {
    spec: RunSpec;
    results: readonly Result[];
    /** Whose answers these are, where several models took the test. */
    seed?: number;
    chosen: Cell | undefined;
    oninspect?: (result: Result) => void;
  }
  let { spec, results, seed, chosen = $bindable(), oninspect }: Props = $props();
  const LATEST = 3;
  const PAGE = 25;

  const experiment = $derived(spec.experiment);
  const cells = $derived(shownCells(spec));
  const key = $derived(chosen && cellKey(chosen));
  const cell = $derived(cells.find((candidate) => cellKey(candidate) === key));
  const inCell = $derived(cell ? results.filter((result) => cellKey(result) === key) : []);
  let limit = $derived(cell ? PAGE : 0);
  // A tiny model answers faster than anyone reads, and its longest items finish last.
  const overview = $derived(spec.recipe ? 'A short, a middle and a long item' : 'Latest answers');
  const listed = $derived(
    cell ? inCell.slice(0, limit) : spec.recipe ? shortToLong() : results.slice(-LATEST).reverse(),
  );

  /** Where the page is one column wide, a cell's items are not beside the heatmap. */
  function bringIntoView(card: HTMLElement) {
    void key;
    card.querySelector('header')?.scrollIntoView({ block: 'nearest' });
  }

  function shortToLong(): Result[] {
    const byLength = [...groupBy(results, ({ length }) => length)].sort(([a], [b]) => a - b);
    const places = new Set([0.2, 0.5, 0.9].map((share) => Math.floor(share * byLength.length)));
    return [...places].map((place) => byLength[place][1][0]);
  }
</script>

{#if results.length > 0}
  <section class={['card', { isCell: cell }]} aria-label="Items" {@attach key !== undefined && bringIntoView}>
    <header>
      <div>
        {#if cell}
          {const { name, note } = $derived(TASKS[experiment.task].types[cell.type - 1])}
          <h2>
            Type {cell.type}, length {cell.length}: {inCell.filter(({ correct }) => correct).length} of {counted(
              inCell.length,
              'item',
            )} right
          </h2>
          <p class="note">
            {[name, note].filter(Boolean).join(': ')}
          </p>
        {:else}
          <h2>{overview}</h2>
          <p class="note">Click a cell of the heatmap to list its items.</p>
        {/if}
        {#if seed !== undefined}<p class="note">These are seed {seed}’s answers.</p>{/if}
      </div>
      <select
        aria-label="Cell"
        bind:value={() => (cell ? key : ''), (value) => (chosen = cells.find((option) => cellKey(option) === value))}
      >
        <option value="">All cells</option>
        {#each cells as option (cellKey(option))}
          <option value={cellKey(option)}>Type {option.type}, length {option.length}</option>
        {/each}
      </select>
      {#if cell}<button onclick={() => (chosen = undefined)}>Close</button>{/if}
    </header>
    <ul>
      {#each listed as result (result.id)}<ItemRow {result} task={experiment.task} {oninspect} />{/each}
    </ul>
    {#if inCell.length > limit}<button onclick={() => (limit += PAGE)}>Show more</button>{/if}
  </section>
{/if}

<style>
  section {
    container-type: inline-size;
  }
  /* Beside the heatmap it is as high as that, and scrolls. */
  @container (width >= 62rem) {
    .isCell {
      container-type: size;
      overflow-y: auto;
    }
  }
  header > div {
    flex: auto;
  }

  ul {
    margin: 0.7rem 0 0;
    padding: 0;
  }
</style>
