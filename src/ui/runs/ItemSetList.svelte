<script lang="ts">
  import { withItemSet } from '../../experiments/presets';
  import type { ItemSet } from '../../tasks/premise-selection/item-set';
  import { counted } from '../../text/units';
  import type { Session } from '../session.svelte';
  import { addressOf } from '../views';
  import type { Inventory } from './inventory.svelte';
  import StoredRow from './StoredRow.svelte';

  const { inventory, session }: { inventory: Inventory; session: Session } = $props();

  async function use(set: ItemSet) {
    await session.setUp(() => withItemSet(session.pretrainedDraft, set));
    location.hash = addressOf('run');
  }
</script>

{#if session.itemSets.sets.length > 0}
  <section class="card" aria-label="Item files">
    <header><h2>Item files</h2></header>
    <ul class="rows">
      {#each session.itemSets.sets as set (set.name)}
        <StoredRow
          title={set.name}
          detail="{counted(set.items.length, 'item')} of premise selection{set.isPublished
            ? ', published by Bertolazzi et al.'
            : ''}"
          bytes={JSON.stringify(set).length}
          ondelete={() => inventory.remove(set.name, () => session.itemSets.delete(set.name))}
        >
          <button aria-label="Use {set.name} as the task" onclick={() => use(set)}>Use as the task</button>
        </StoredRow>
      {/each}
    </ul>
  </section>
{/if}
