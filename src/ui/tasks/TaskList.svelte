<script lang="ts">
  import type { Experiment } from '../../experiments/experiment';
  import { withItemSet, withTask } from '../../experiments/presets';
  import type { SavedSet, SavedTask } from '../../formats/storage/saved-tasks';
  import { sum } from '../../stats/series';
  import type { ItemSet } from '../../tasks/premise-selection/item-set';
  import { counted } from '../../text/units';
  import { download } from '../downloads';
  import type { LabSession } from '../lab/lab-session.svelte';
  import type { Inventory } from '../runs/inventory.svelte';
  import StoredRow from '../runs/StoredRow.svelte';
  import { addressOf, VIEWS } from '../views';
  import { taskShelf } from './task-shelf.svelte';

  const { inventory, lab }: { inventory: Inventory; lab: LabSession } = $props();

  interface Row {
    name: string;
    title: string;
    detail: string;
    content: unknown;
    code?: string;
    /** Where it is used. */
    view: 'run' | 'probes';
    use(): unknown;
    remove(): Promise<void>;
  }

  const setUp = (change: (draft: Experiment) => Experiment) =>
    lab.session.setUp(() => change(lab.session.pretrainedDraft));

  function taskRow({ name, own: { outline, cells }, code }: SavedTask): Row {
    const count = sum(cells.map(({ test, training }) => test.length + training.length));
    return {
      name,
      title: outline.title,
      detail: `${counted(count, 'question')}, from a ${outline.source} · ${name}`,
      content: cells,
      code,
      view: 'run',
      use: () => setUp((draft) => withTask(draft, name)),
      remove: () => taskShelf.delete(name),
    };
  }

  const itemsRow = (set: ItemSet): Row => ({
    name: set.name,
    title: set.name,
    detail: `${counted(set.items.length, 'item')} of premise selection${set.isPublished ? ', published by Bertolazzi et al.' : ''}`,
    content: set,
    view: 'run',
    use: () => setUp((draft) => withItemSet(draft, set)),
    remove: () => taskShelf.deleteItems(set.name),
  });

  const setRow = ({ name, set }: SavedSet): Row => ({
    name,
    title: set.name,
    detail: `${counted(set.questions.length, 'question')}. ${set.origin}`,
    content: set,
    view: 'probes',
    use: () => lab.useSet(name),
    remove: () => taskShelf.deleteSet(name),
  });

  const rows = $derived([
    ...taskShelf.saved.map(taskRow),
    ...taskShelf.itemSets.map(itemsRow),
    ...taskShelf.sets.filter(({ isOffered }) => !isOffered).map(setRow),
  ]);

  async function use(row: Row) {
    await row.use();
    location.hash = addressOf(row.view);
  }
</script>

{#if rows.length > 0}
  <section class="card" aria-label="Your tasks">
    <header><h2>Your tasks</h2></header>
    {#if taskShelf.problem}<p class="problem" role="alert">{taskShelf.problem}</p>{/if}
    <ul class="rows">
      {#each rows as row (row.name)}
        {const { name, title, detail, code, view } = $derived(row)}
        {const place = $derived(view === 'run' ? 'as the task' : `in ${VIEWS[view]}`)}
        <StoredRow
          {title}
          {detail}
          bytes={JSON.stringify(row.content).length}
          ondelete={() => inventory.remove(title, () => row.remove())}
        >
          <button aria-label="Use {title} {place}" onclick={() => use(row)}>Use {place}</button>
          {#if code}
            <button aria-label="Export {title}" onclick={() => download(`${name}.js`, new Blob([code]))}>Export</button>
          {/if}
        </StoredRow>
      {/each}
    </ul>
  </section>
{/if}
