<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    accept?: string;
    onpick: (files: File[]) => void;
    isFolder?: boolean;
    /** The button's caption. Without one, its owner opens it. */
    children?: Snippet;
  }
  const { label, accept, onpick, isFolder, children }: Props = $props();
  let input: HTMLInputElement;

  export function open() {
    input.click();
  }

  function take() {
    if (input.files?.length) onpick([...input.files]);
    input.value = '';
  }
</script>

{#if children}<button onclick={open}>{@render children()}</button>{/if}
<input
  hidden
  multiple
  type="file"
  webkitdirectory={isFolder}
  {accept}
  aria-label={label}
  bind:this={input}
  onchange={take}
/>
