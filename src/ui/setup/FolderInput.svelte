<script lang="ts">
  import type { ModelSource } from '../../model/sources/source';
  import { pickedFolder } from './picked-folder';

  const { label, onpick }: { label: string; onpick: (folder: ModelSource) => void } = $props();
  let input: HTMLInputElement;

  export function open() {
    input.click();
  }

  function take() {
    if (input.files?.length) onpick(pickedFolder([...input.files]));
    input.value = '';
  }
</script>

<input hidden type="file" webkitdirectory aria-label={label} bind:this={input} onchange={take} />
