<script lang="ts">
  import { snapshotOf, type AnyDesk, type Snapshot } from '../page-desk.svelte';
  import type { Job } from '../../jobs/job';

  interface Props {
    owner: AnyDesk;
    onexport?: () => void;
  }

  const { owner, onexport }: Props = $props();

  const elsewhere = $derived.by(() => {
    const { active } = owner.desk;
    return active && active !== owner.shown?.job ? snapshotOf(active) : undefined;
  });
  const shown = $derived(owner.shown);
</script>

{#snippet trouble(view: Snapshot<Job>, onexport?: () => void)}
  {#if view.job.trouble ?? view.job.unkept}
    {#await import('./later-parts') then { StorageTrouble }}<StorageTrouble {view} {onexport} />{/await}
  {/if}
{/snippet}

{#if elsewhere}
  {const { job } = $derived(elsewhere)}
  <div class="banner" aria-label="Under way" role="group">
    <p><b>{job.describe().title}</b> is {elsewhere.status === 'paused' ? 'paused' : 'still under way'}.</p>
    <button onclick={() => owner.desk.put(job)}>Show it</button>
  </div>
  {@render trouble(elsewhere)}
{/if}
{#if shown}
  {#if !shown.job.isWhole && shown.job.obstacle}<p class="note">It is unfinished. {shown.job.obstacle}</p>{/if}
  {@render trouble(shown, onexport)}
{/if}
