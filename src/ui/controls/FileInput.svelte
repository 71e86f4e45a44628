<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    accept?: string;
    onpick: (files: File[]) => void;
    children: Snippet;
  }
  const { label, accept, onpick, children }: Props = $props();
  let input: HTMLInputElement;

  function take() {
    onpick([...(input.files ?? [])]);
    input.value = '';
  }
</script>

<button onclick={() => input.click()}>{@render children()}</button>
<input hidden multiple type="file" {accept} aria-label={label} bind:this={input} onchange={take} />
