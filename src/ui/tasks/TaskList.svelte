<script lang="ts">
  import { withTask } from '../../experiments/presets';
  import { sum } from '../../stats/series';
  import { counted } from '../../text/units';
  import { download } from '../downloads';
  import type { Inventory } from '../runs/inventory.svelte';
  import StoredRow from '../runs/StoredRow.svelte';
  import type { Session } from '../session.svelte';
  import { addressOf } from '../views';
  import { taskShelf } from './task-shelf.svelte';

  const { inventory, session }: { inventory: Inventory; session: Session } = $props();

  async function use(task: string) {
    await session.setUp(() => withTask(session.pretrainedDraft, task));
    location.hash = addressOf('run');
  }
</script>

{#if taskShelf.saved.length > 0}
  <section class="card" aria-label="Your tasks">
    <header><h2>Your tasks</h2></header>
    <ul class="rows">
      {#each taskShelf.saved as { name, own: { outline, cells }, code } (name)}
        <StoredRow
          title={outline.title}
          detail="{counted(
            sum(cells.map(({ test, training }) => test.length + training.length)),
            'question',
          )}, from a {outline.source} · {name}"
          bytes={JSON.stringify(cells).length}
          ondelete={() => inventory.remove(outline.title, () => taskShelf.delete(name))}
        >
          <button aria-label="Use {outline.title} as the task" onclick={() => use(name)}>Use as the task</button>
          {#if code}<button
              aria-label="Export {outline.title}"
              onclick={() => download(`${name}.js`, new Blob([code]))}
            >
              Export
            </button>{/if}
        </StoredRow>
      {/each}
    </ul>
  </section>
{/if}
