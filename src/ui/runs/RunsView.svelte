<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { RunEntry } from '../../jobs/store';
  import { counted, formatBytes } from '../../text/units';
  import CompareCheckups from '../checkup/CompareCheckups.svelte';
  import FileDrop from '../controls/FileDrop.svelte';
  import FileInput from '../controls/FileInput.svelte';
  import Frame from '../Frame.svelte';
  import type { LabSession } from '../lab/lab-session.svelte';
  import { showStored } from '../open-file';
  import { PageDesk } from '../page-desk.svelte';
  import type { Session } from '../session.svelte';
  import { addressOf } from '../views';
  import CompareView from './CompareView.svelte';
  import FetchTables from './FetchTables.svelte';
  import { Inventory } from './inventory.svelte';
  import ModelList from './ModelList.svelte';
  import RunList from './RunList.svelte';
  import TaskList from '../tasks/TaskList.svelte';

  const { session, lab, path }: { session: Session; lab: LabSession; path: string[] } = $props();
  const inventory = new Inventory(untrack(() => session));
  /** Runs grow while the list is on show, here or in another tab. */
  const REFRESH_MS = 1500;

  onMount(() => {
    void inventory.refresh();
    const timer = setInterval(() => inventory.refreshRuns(), REFRESH_MS);
    return () => clearInterval(timer);
  });

  async function remove({ id, kind, title }: RunEntry) {
    const { desk } = PageDesk.byKind.get(kind) ?? session;
    if ((await inventory.deleteRun(id, title)) && desk.shown?.id === id) desk.put();
  }

  function take(files: File[]) {
    location.hash = addressOf('runs');
    void inventory.import(files);
  }
</script>

<FileDrop ondrop={take} />
<Frame view="runs" fold="Import and storage" isBusy={inventory.isImporting}>
  {#snippet settings()}
    <FileInput label="Files to import" onpick={take}>{inventory.isImporting ? 'Reading…' : 'Import files…'}</FileInput>
    <p class="note">
      Or drop them on the page: run files, checkups, lab files, studies, journals, models’ zips, items with responses,
      samples that lm-eval logged for an exported task (with its results file, which names the model), or the paper’s
      result tables and items.
    </p>
    <div><FetchTables shelf={session.shelf} onfetch={() => void inventory.refreshRuns()} /></div>
    {#if inventory.room?.quota}
      {const { usage = 0, quota = 1 } = $derived(inventory.room)}
      <div>
        <meter aria-label="Storage in use" value={usage} max={quota}></meter>
        <p class="note">
          {formatBytes(usage)} of {formatBytes(quota)} in use. It all stays in this browser, which may clear it when the disk
          is full. Export what matters.
        </p>
      </div>
    {/if}
  {/snippet}
  {#if inventory.problem}<p class="problem" role="alert">{inventory.problem}</p>{/if}
  {#each inventory.outcomes as outcome (outcome)}
    <div class={outcome.isFailure ? 'problem' : 'banner'} role={outcome.isFailure ? 'alert' : 'status'}>
      <p>{outcome.text}</p>
      {#if outcome.variants?.length}
        <button onclick={() => inventory.addVariants(outcome)}>
          Add its {counted(outcome.variants.length, 'other variant')}
        </button>
      {/if}
    </div>
  {/each}
  {#if path[0] === 'compare'}
    <CompareView runs={inventory.runs?.filter(({ kind }) => kind === 'run') ?? []} ids={path.slice(1)} />
  {:else if path[0] === 'checkups'}
    <CompareCheckups ids={path.slice(1)} />
  {:else}
    <RunList runs={inventory.runs} onopen={({ id, kind }) => showStored(session, id, kind)} ondelete={remove} />
    <ModelList {inventory} {session} />
    <TaskList {inventory} {lab} />
  {/if}
</Frame>

<style>
  meter {
    width: 100%;
  }
</style>
