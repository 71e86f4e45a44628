<script lang="ts">
  import { findAdapter } from '../../compute/gpu/adapter';
  import { chooseAdapter } from '../../inference/backends/backend';
  import type { Experiment } from '../../experiments/experiment';
  import { QWEN_Q8 } from '../../experiments/models/listed';
  import type { Size } from '../../jobs/timing/forecast';
  import type { Session } from '../session.svelte';
  import GpuNote from '../setup/GpuNote.svelte';
  import TimeForecast from '../setup/TimeForecast.svelte';

  const { session, experiment, onfewer }: { session: Session; experiment: Experiment; onfewer: (size: Size) => void } =
    $props();

  let isTimeAsked = $state(false);
</script>

<div>
  <!-- With another model chosen, the forecast beside Run is the one that counts. -->
  {#if session.isTiny}
    {#await chooseAdapter('auto', false, findAdapter) then adapter}
      <!-- Timing a GPU takes its runtime, which is too large to fetch unasked. -->
      {#if typeof adapter === 'string' || isTimeAsked}
        <TimeForecast
          {session}
          spec={{ experiment }}
          architecture={QWEN_Q8.architecture}
          lead="Qwen-2.5 takes about"
          {onfewer}
        />
      {:else}
        <p class="note">
          <button class="link" onclick={() => (isTimeAsked = true)}>How long would Qwen-2.5 take here?</button>
        </p>
      {/if}
    {/await}
  {/if}
  <GpuNote mayAsk />
</div>

<style>
  div {
    width: 100%;
    min-height: 2.5rem;
    text-align: right;
  }
</style>
