<script lang="ts">
  import type { RunEntry } from '../../jobs/store';
  import { addressOf } from '../views';
  import { aboutEntry } from './about';
  import type { Inventory } from './inventory.svelte';
  import StoredRow from './StoredRow.svelte';

  interface Props {
    runs: Inventory['runs'];
    onopen: (run: RunEntry) => void;
    ondelete: (run: RunEntry) => void;
  }
  const { runs, onopen, ondelete }: Props = $props();
  let ticked = $state<string[]>([]);
  const chosen = $derived(ticked.filter((id) => runs?.some((run) => run.id === id)));
  const kind = $derived(runs?.find(({ id }) => id === chosen[0])?.kind);

  /** The first that was ticked is A. */
  function tick(id: string, isOn: boolean) {
    ticked = isOn ? [...chosen, id] : chosen.filter((other) => other !== id);
  }
</script>

<section class="card" aria-label="Runs">
  <header>
    <div>
      <h2>Runs</h2>
      <p class="note">
        Every answer is stored as it arrives. Tick two runs or checkups to compare them, or more runs to pool their
        seeds.
      </p>
    </div>
    <button
      class="primary"
      disabled={chosen.length < 2}
      onclick={() => (location.hash = addressOf('runs', kind === 'checkup' ? 'checkups' : 'compare', ...chosen))}
    >
      Compare
    </button>
  </header>
  {#if runs?.length === 0}
    <p class="empty">No runs yet. <a href={addressOf('run')}>Run a model</a>, or import a file.</p>
  {/if}
  <ul class="rows">
    {#each runs ?? [] as run (run.id)}
      <StoredRow title={run.title} detail={aboutEntry(run)} bytes={run.bytes} ondelete={() => ondelete(run)}>
        {#snippet lead()}
          <input
            type="checkbox"
            aria-label="Compare {run.title}"
            disabled={kind ? run.kind !== kind : run.kind !== 'run' && run.kind !== 'checkup'}
            bind:checked={() => chosen.includes(run.id), (isOn) => tick(run.id, isOn)}
          />
        {/snippet}
        <button aria-label="Open {run.title}" onclick={() => onopen(run)}>Open</button>
      </StoredRow>
    {/each}
  </ul>
</section>
