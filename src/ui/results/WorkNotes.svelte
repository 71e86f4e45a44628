<script lang="ts">
  import type { AnyDesk } from '../page-desk.svelte';
  import { snapshotOf } from '../page-desk.svelte';
  import StorageTrouble from './StorageTrouble.svelte';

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

{#if elsewhere}
  {const { work } = $derived(elsewhere)}
  <div class="banner" aria-label="Under way" role="group">
    <p><b>{work.describe().title}</b> is {elsewhere.status === 'paused' ? 'paused' : 'still under way'}.</p>
    <button onclick={() => owner.desk.put(work)}>Show it</button>
  </div>
  <StorageTrouble view={elsewhere} />
{/if}
{#if shown}
  {#if !shown.work.isWhole && shown.work.obstacle}<p class="note">It is unfinished. {shown.work.obstacle}</p>{/if}
  <StorageTrouble view={shown} {onexport} />
{/if}
