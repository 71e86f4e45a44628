<script lang="ts">
  import type { Session } from '../session.svelte';

  const { session }: { session: Session } = $props();
  const { alternative } = $derived(session.host);
</script>

{#if alternative?.refused === session.draft.model}
  <button class="primary" onclick={() => session.chooseModel(alternative.model)}>Use {alternative.model}</button>
{/if}
