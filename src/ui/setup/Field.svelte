<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    hint?: string;
    /** For controls that label themselves. */
    group?: boolean;
    children: Snippet;
  }
  const { label, hint, group = false, children }: Props = $props();
</script>

<div>
  <svelte:element this={group ? 'div' : 'label'} class="field">
    <span>{label}</span>
    {@render children()}
  </svelte:element>
  {#if hint}<p class="note">{hint}</p>{/if}
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.25rem;
  }
  span {
    font-size: 0.86rem;
    font-weight: 560;
  }
  p {
    margin-top: 0.3rem;
  }
</style>
