<script lang="ts">
  import { isUnderWay } from '../../runs/store';
  import type { Work } from '../../runs/work';
  import type { Snapshot } from '../page-desk.svelte';

  const { shown, isBusy, onclick }: { shown: Snapshot<Work>; isBusy: boolean; onclick: () => void } = $props();
</script>

{#if !isUnderWay(shown.status) && !shown.work.isWhole && !shown.work.obstacle}
  <button class="primary" disabled={isBusy} {onclick}>Resume</button>
{/if}
