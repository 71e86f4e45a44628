<script lang="ts">
  import { findAdapter } from '../../compute/gpu/adapter';
  import { chooseAdapter } from '../../inference/backends/backend';
  import { DEFAULT_BITS } from '../../runs/grid/presets';
  import type { Experiment } from '../../runs/grid/schema';
  import { downloadBytes, QWEN_Q4, QWEN_Q8 } from '../../runs/models/listed';
  import { counted, formatBytes } from '../../text/units';
  import type { Recipe } from '../../training/recipe';
  import Term from '../controls/Term.svelte';
  import type { Session } from '../session.svelte';
  import GpuNote from '../setup/GpuNote.svelte';
  import TimeForecast from '../setup/TimeForecast.svelte';

  const { session, recipe }: { session: Session; recipe: Recipe } = $props();
  const held = $derived(session.shelf.heldQwen);
  const experiment = $derived($state.snapshot(session.draftFor(held ?? QWEN_Q8.id)));
  const [size, smallerSize] = [QWEN_Q8, QWEN_Q4].map((model) => formatBytes(downloadBytes(model, DEFAULT_BITS)));
  const run = (changes?: Partial<Experiment>) => void session.runOrOriginal({ ...experiment, ...changes });
  const isIdle = $derived(session.shown !== undefined && !session.host.isBusy);
  let isTimeAsked = $state(false);
</script>

<section class="banner" aria-label="Tiny model">
  <p>
    <b>This is a tiny model, run live in this tab.</b> It has <Term
      name="layer"
      text={counted(recipe.layers, 'layer')}
    /> of width {recipe.width}, and was trained from scratch on the outlined cells alone.
  </p>
  {#if !held}
    <button
      title="Qwen’s Q4_K_M file: a smaller download, and less exact"
      onclick={() => session.restartWith({ ...experiment, model: QWEN_Q4.id })}
    >
      Smaller file ({smallerSize})
    </button>
  {/if}
  <button class="primary" onclick={() => run()}>Load Qwen-2.5{held ? '' : ` (${size})`}</button>
  <div>
    <GpuNote mayAsk={isIdle} />
    <!-- With another model chosen, the forecast beside Run is the one that counts. -->
    {#if isIdle && session.shelf.recipeOf(session.draft.model)}
      {#await chooseAdapter('auto', false, findAdapter) then adapter}
        <!-- Timing a GPU takes its runtime, which is too large to fetch unasked. -->
        {#if typeof adapter === 'string' || isTimeAsked}
          <TimeForecast
            {session}
            spec={{ experiment }}
            architecture={QWEN_Q8.architecture}
            lead="Qwen-2.5 takes about"
            onfewer={run}
          />
        {:else}
          <p class="note">
            <button class="link" onclick={() => (isTimeAsked = true)}>How long would Qwen-2.5 take here?</button>
          </p>
        {/if}
      {/await}
    {/if}
  </div>
</section>

<style>
  div {
    width: 100%;
    margin-top: -0.3rem;
  }
  div:not(:has(:global(p))) {
    display: none;
  }
</style>
