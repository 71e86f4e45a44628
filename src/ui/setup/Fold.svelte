<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<details>
  <summary>{title}</summary>
  <div>{@render children()}</div>
</details>

<style>
  details {
    border-top: 1px solid var(--line);
  }
  summary {
    padding: 0.55rem 0;
    font-weight: 520;
  }
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.85rem;
    padding-bottom: 1rem;
  }
</style>
