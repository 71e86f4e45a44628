<script lang="ts">
  const { ondrop }: { ondrop: (files: File[]) => void } = $props();

  function take(event: DragEvent) {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    ondrop([...event.dataTransfer.files]);
  }
</script>

<svelte:window
  ondragover={(event) => event.dataTransfer?.types.includes('Files') && event.preventDefault()}
  ondrop={take}
/>
