<script lang="ts">
  import { snapshotOf, type AnyDesk, type Snapshot } from '../page-desk.svelte';
  import type { Work } from '../../runs/work';

  interface Props {
    owner: AnyDesk;
    onexport?: () => void;
  }

  const { owner, onexport }: Props = $props();

  const elsewhere = $derived.by(() => {
    const { active } = owner.desk;
    return active && active !== owner.shown?.work ? snapshotOf(active) : undefined;
  });
  const shown = $derived(owner.shown);
</script>

{#snippet trouble(view: Snapshot<Work>, onexport?: () => void)}
  {#if view.work.trouble ?? view.work.unkept}
    {#await import('./later-parts') then { StorageTrouble }}<StorageTrouble {view} {onexport} />{/await}
  {/if}
{/snippet}

{#if elsewhere}
  {const { work } = $derived(elsewhere)}
  <div class="banner" aria-label="Under way" role="group">
    <p><b>{work.describe().title}</b> is {elsewhere.status === 'paused' ? 'paused' : 'still under way'}.</p>
    <button onclick={() => owner.desk.put(work)}>Show it</button>
  </div>
  {@render trouble(elsewhere)}
{/if}
{#if shown}
  {#if !shown.work.isWhole && shown.work.obstacle}<p class="note">It is unfinished. {shown.work.obstacle}</p>{/if}
  {@render trouble(shown, onexport)}
{/if}
