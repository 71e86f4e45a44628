<script lang="ts">
  import type { Architecture } from '../../model/architecture';
  import type { RunSpec } from '../../experiments/spec';
  import type { forecast, Size } from '../../jobs/timing/forecast';
  import { counted, formatDuration } from '../../text/units';
  import type { Session } from '../session.svelte';
  import { whenQuiet } from './when-quiet';

  interface Props {
    session: Session;
    spec: RunSpec;
    architecture: Architecture;
    lead?: string;
    onfewer: (size: Size) => void;
  }
  const { session, spec, architecture, lead = 'About', onfewer }: Props = $props();
  let shown = $state.raw<ReturnType<typeof forecast>>();
  const { model, bits, backend: chosen } = $derived(spec.experiment);
  const isLoadedOnWasm = $derived(session.host.planned?.name === model && session.host.backend?.name === 'wasm');
  // The GPU may have had no room for this model.
  const backend = $derived(chosen === 'auto' && isLoadedOnWasm ? 'wasm' : chosen);
  const isQuiet = $derived(!session.host.isBusy || session.host.phase?.name === 'confirming');
  const speed = $derived(session.clock.speedOf({ backend, bits }));

  $effect(() => {
    const timed = { backend, bits };
    return isQuiet ? whenQuiet(() => session.clock.time(timed)) : undefined;
  });

  $effect(() => {
    const given = { spec, architecture, speed };
    let isCurrent = true;
    async function show() {
      const { forecast, costOf } = await import('../../jobs/timing/forecast');
      const job = await costOf(given.spec, given.architecture);
      if (isCurrent && given.speed) shown = forecast(given.spec, job, given.speed);
    }
    if (!speed) return void (shown = undefined);
    return whenQuiet(() => {
      // Settings that give no items are reported when they are run.
      show().catch(() => (shown = undefined));
      return () => (isCurrent = false);
    });
  });
</script>

{#if shown && isQuiet}
  {const { whole, fewer } = $derived(shown)}
  <p class="note">
    {`${lead} ${formatDuration(whole.seconds)} on this device, for ${counted(whole.items, 'item')}.`}
    {#if fewer}
      <button class="link" onclick={() => onfewer(fewer.size)}>
        Ask only {fewer.items.toLocaleString('en')} ({formatDuration(fewer.seconds)})
      </button>
    {/if}
  </p>
{:else if isQuiet && !session.clock.hasTimed({ backend, bits })}
  <p class="note">Timing this device…</p>
{/if}
