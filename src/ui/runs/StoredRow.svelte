<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatBytes } from '../../text/units';

  interface Props {
    title: string;
    detail: string;
    bytes: number;
    ondelete: () => void;
    /** Stands before the title. */
    lead?: Snippet;
    /** Buttons. */
    children?: Snippet;
  }
  const { title, detail, bytes, ondelete, lead, children }: Props = $props();
</script>

<li>
  {@render lead?.()}
  <div class="name">
    <b>{title}</b>
    <p class="note">{detail}</p>
  </div>
  <div class="tools">
    <span class="note">{formatBytes(bytes)}</span>
    {@render children?.()}
    <button aria-label="Delete {title}" onclick={ondelete}>Delete</button>
  </div>
</li>

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.3rem 0.8rem;
    padding: 0.6rem 0;
    border-top: 1px solid var(--line);
  }
  .name {
    flex: 1 1 14rem;
    min-width: 0;
    overflow-wrap: anywhere;
  }
  .tools {
    margin-left: auto;
  }
  span {
    margin-right: 0.4rem;
  }
</style>
