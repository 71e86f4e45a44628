<script lang="ts">
  import { bitsName } from '../../experiments/describe';
  import { sum } from '../../stats/series';
  import ExportModel from '../train/ExportModel.svelte';
  import type { Session } from '../session.svelte';
  import type { Inventory } from './inventory.svelte';
  import StoredRow from './StoredRow.svelte';

  const { inventory, session }: { inventory: Inventory; session: Session } = $props();
  const UNFINISHED = 'An unfinished download. Running the model goes on with it.';

  async function deleteCached(name: string) {
    await caches.delete(name);
    await session.shelf.refreshCached();
  }
</script>

<section class="card" aria-label="Models">
  <header><h2>Models</h2></header>
  {#if inventory.models.length + session.shelf.saved.length === 0}
    <p class="empty">None yet. A model that you download or train is kept here. The built-in ones take no room.</p>
  {/if}
  <ul class="rows">
    {#each inventory.models as { name, id, bits, isOnnx, isWhole, bytes } (name)}
      <StoredRow
        title={id}
        detail={isWhole && bits ? `Downloaded, ${isOnnx ? 'an ONNX export' : bitsName(bits)}` : UNFINISHED}
        {bytes}
        ondelete={() => inventory.remove(id, () => deleteCached(name))}
      />
    {/each}
    {#each session.shelf.saved as { name, files, isFolder, problem, recipe, tuning } (name)}
      <StoredRow
        title={name}
        detail={problem
          ? `It cannot be run. ${problem}`
          : isFolder
            ? 'A copy of a folder that was picked'
            : tuning
              ? `An adapter for ${tuning.model}, tuned in this browser`
              : 'Trained in this browser'}
        bytes={sum(Object.values(files).map(({ size }) => size))}
        ondelete={() => inventory.remove(name, () => session.deleteModel(name))}
      >
        <ExportModel models={[{ name, files }]} trained={recipe ?? tuning} caption="Export" label="Export {name}" />
      </StoredRow>
    {/each}
  </ul>
</section>
