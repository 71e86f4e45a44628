<script lang="ts">
  import type { Focus } from '../../jobs/lab/analyses';
  import type { LabResult } from '../../jobs/lab/examination';
  import { counted } from '../../text/units';
  import Segmented from '../controls/Segmented.svelte';
  import Term from '../controls/Term.svelte';
  import type { ItemList } from './item-list.svelte';
  import type { LabView } from './lab-session.svelte';
  import LabItem from './LabItem.svelte';

  interface Props {
    view: LabView;
    focus: Focus;
    list: ItemList;
    onlens: (result: LabResult) => void;
  }
  const { view, focus, list, onlens }: Props = $props();
  const UNSAVED = { byId: new Map(), missing: 'A lab file does not hold it.' };

  const right = $derived(list.inCell.filter(({ correct }) => correct).length);
</script>

<section
  class="card"
  aria-label="Items"
  {@attach list.cell && ((card) => card.querySelector('li')?.scrollIntoView({ block: 'nearest' }))}
>
  <header>
    <div>
      <h2>{list.title}: {right} of {counted(list.inCell.length, 'item')} right</h2>
      <p class="note">
        Bold words are those that <Term name="knockout" /> blocks. Each token has its probability, and the exact answer is
        underlined. The probe never saw the item that it judges.
      </p>
    </div>
    {#if list.cell}<button onclick={() => (list.cell = undefined)}>All cells</button>{/if}
    <Segmented
      label="Answers to list"
      options={[
        ['all', 'All'],
        ['right', 'Right'],
        ['wrong', 'Wrong'],
      ]}
      bind:value={list.kind}
    />
  </header>
  <ul>
    {#each list.shown as result (result)}
      <LabItem
        {result}
        verdicts={view.job.hasActivations
          ? view.job.fits.valueOf(view.job.analyses.verdicts(result.set, focus))
          : UNSAVED}
        onlens={() => onlens(result)}
      />
    {/each}
  </ul>
  {#if list.hasMore}<button onclick={() => list.showMore()}>Show more</button>{/if}
</section>

<style>
  header > div {
    flex: 1 1 20rem;
  }
  ul {
    margin: 0.7rem 0 0;
    padding: 0;
  }
</style>
