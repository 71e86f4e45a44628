<script lang="ts">
  import type { Job } from '../../jobs/job';
  import type { Snapshot } from '../page-desk.svelte';
  import { addressOf } from '../views';

  const { view, onexport }: { view: Snapshot<Job>; onexport?: () => void } = $props();
  const { trouble, unkept, status } = $derived({
    trouble: view.job.trouble,
    unkept: view.job.unkept,
    status: view.job.status,
  });
</script>

{#if trouble}
  <div class="problem tools" role="alert">
    <p>
      <b>{trouble.message}{status === 'paused' ? ', so the run is paused' : ''}.</b> Its latest answers are in this tab
      alone. Export it, or make room under <a href={addressOf('runs')}>Saved</a>{status === 'paused'
        ? ' and resume'
        : ''}.
    </p>
    {#if onexport}<button onclick={onexport}>Export the run</button>{/if}
    {#if status === 'paused'}<button onclick={() => view.job.goOnUnkept()}>Go on without storing</button>{/if}
  </div>
{:else if unkept}
  <p class="note">{unkept}, so this run lives in this tab alone. Save it before you leave.</p>
{/if}

<style>
  p {
    flex: 1 1 20rem;
  }
  a {
    color: inherit;
  }
  button {
    color: var(--ink);
  }
</style>
