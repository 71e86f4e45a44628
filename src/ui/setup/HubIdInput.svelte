<script lang="ts">
  let { id = $bindable() }: { id: string } = $props();

  /** People paste the model's page, or that of one of its GGUF files, as often as its id. */
  const idOf = (text: string) =>
    text
      .trim()
      .replace(/^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/(?:blob|resolve)\/[^/]+\/([^/?#]+\.gguf)\b.*$/, '$1:$2')
      .replace(/^https?:\/\/[^/]+\/([^/]+\/[^/?#]+).*$/, '$1');
</script>

<input placeholder="owner/name" spellcheck="false" bind:value={() => id, (text) => (id = idOf(text))} />
