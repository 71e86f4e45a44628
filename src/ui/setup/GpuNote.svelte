<script lang="ts">
  import { findAdapter } from '../../compute/gpu/adapter';
  import { chooseAdapter, WASM_MEMORY } from '../../inference/backends/backend';
  import { formatBytes } from '../../text/units';

  /** Asking for the GPU would slow a run that is under way, the first picture above all. */
  const { mayAsk }: { mayAsk: boolean } = $props();
  let reason = $state<string>();
  $effect(() => {
    if (mayAsk)
      void chooseAdapter('auto', false, findAdapter).then(
        (found) => (reason = typeof found === 'string' ? found : undefined),
      );
  });
</script>

{#if reason}
  <p class="note">
    {reason} Everything still works on the processor: built-in models, lessons and training as usual, and pretrained models
    of up to {formatBytes(WASM_MEMORY.bytes)} more slowly.
  </p>
{/if}
