<script lang="ts">
  import { downloadBytes, LISTED_MODELS } from '../../experiment/models';
  import { DEFAULT_BITS } from '../../experiment/presets';
  import { counted, formatBytes } from '../../text/units';
  import type { Recipe } from '../../training/recipe';
  import Term from '../controls/Term.svelte';
  import type { Session } from '../session.svelte';
  import GpuNote from '../setup/GpuNote.svelte';

  const { session, recipe }: { session: Session; recipe: Recipe } = $props();
  const [qwen] = LISTED_MODELS;
  const isKept = $derived(session.model.cached.some(({ id }) => id === qwen.id));
</script>

<section class="banner" aria-label="Tiny model">
  <p>
    <b>This is a tiny model, run live in this tab.</b> It has <Term
      name="layer"
      text={counted(recipe.layers, 'layer')}
    /> of width {recipe.width}, and was trained from scratch on the outlined cells alone.
  </p>
  <button class="primary" onclick={() => session.runModel(qwen.id)}>
    Load Qwen-2.5{isKept ? '' : ` (${formatBytes(downloadBytes(qwen, DEFAULT_BITS))})`}
  </button>
  <div><GpuNote mayAsk={session.run !== undefined && !session.isBusy} /></div>
</section>

<style>
  div {
    width: 100%;
    margin-top: -0.3rem;
  }
  div:empty {
    display: none;
  }
</style>
