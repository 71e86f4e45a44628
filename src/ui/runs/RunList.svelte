<script lang="ts">
  import { joined } from '../../runs/grid/describe';
  import type { RunEntry } from '../../formats/storage/database';
  import { counted } from '../../text/units';
  import { addressOf } from '../views';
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
  const ORIGINS = {
    'first-picture': 'the first picture, replaced on each visit',
    file: 'from a file',
    published: '',
    'lm-eval': '',
  };

  function about({ detail, origin, done, total, isTaken, createdAt }: NonNullable<typeof runs>[number]): string {
    const left = `${done.toLocaleString('en')} of ${counted(total, 'item')}, ${isTaken ? 'under way' : 'unfinished'}`;
    const when = new Date(createdAt).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
    return joined(
      detail,
      total > 0 && (done === total ? counted(total, 'item') : left),
      origin && ORIGINS[origin],
      when,
    );
  }

  /** The first that was ticked is A. A third takes the place of the first. */
  function tick(id: string, isOn: boolean) {
    ticked = isOn ? [...chosen, id].slice(-2) : chosen.filter((other) => other !== id);
  }
</script>

<section class="card" aria-label="Runs">
  <header>
    <div>
      <h2>Runs</h2>
      <p class="note">Every answer is stored as it arrives. Tick two runs to compare them.</p>
    </div>
    <button
      class="primary"
      disabled={chosen.length < 2}
      onclick={() => (location.hash = addressOf('runs', 'compare', ...chosen))}
    >
      Compare
    </button>
  </header>
  {#if runs?.length === 0}
    <p class="empty">No runs yet. <a href={addressOf('run')}>Run a model</a>, or import a file.</p>
  {/if}
  <ul class="rows">
    {#each runs ?? [] as run (run.id)}
      <StoredRow title={run.title} detail={about(run)} bytes={run.bytes} ondelete={() => ondelete(run)}>
        {#snippet lead()}
          <input
            type="checkbox"
            aria-label="Compare {run.title}"
            disabled={run.kind !== 'run'}
            bind:checked={() => chosen.includes(run.id), (isOn) => tick(run.id, isOn)}
          />
        {/snippet}
        <button aria-label="Open {run.title}" onclick={() => onopen(run)}>Open</button>
      </StoredRow>
    {/each}
  </ul>
</section>
