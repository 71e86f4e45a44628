<script lang="ts">
  import { isUnderWay } from '../../jobs/store';
  import type { Job } from '../../jobs/job';
  import type { Snapshot } from '../page-desk.svelte';

  const { shown, isBusy, onclick }: { shown: Snapshot<Job>; isBusy: boolean; onclick: () => void } = $props();
</script>

{#if !isUnderWay(shown.status) && !shown.job.isWhole && !shown.job.obstacle}
  <button class="primary" disabled={isBusy} {onclick}>Resume</button>
{/if}
