<script lang="ts">
  import type { Size } from '../../runs/timing/forecast';
  import { totalOf } from '../../runs/grid/schedule';
  import { counted } from '../../text/units';
  import type { Session } from '../session.svelte';
  import Controls from './Controls.svelte';
  import { loadingAction, modelCost, takenAction } from './model-controls';
  import TimeForecast from './TimeForecast.svelte';

  const { session }: { session: Session } = $props();
  const { valid: spec, problem } = $derived(session.checked);
  const architecture = $derived(spec?.recipe ? undefined : session.architecture);
  const phase = $derived(session.model.phase);

  function askFewer(size: Size) {
    Object.assign(session.draft, size);
    // A run that waits for its download has its size already.
    if (phase) void session.restartWith(session.draft);
  }

  const action = $derived.by(() => {
    if (session.borrower) return takenAction(session);
    if (phase) return loadingAction(phase);
    if (session.benchmark?.status === 'running') return { caption: 'Benchmarking…' };
    if (session.run?.status === 'running') return { caption: 'Pause', act: () => session.pause() };
    if (session.run?.status === 'paused') return { caption: 'Resume', act: () => void session.resume() };
    return { caption: 'Run', act: spec && (() => void session.start()) };
  });
</script>

<Controls
  {action}
  stop={session.isBusy && !session.borrower
    ? { caption: phase ? 'Cancel' : 'Stop', act: () => session.stop() }
    : undefined}
  problem={session.draft.model === '' ? undefined : problem}
  note={spec && `${counted(totalOf(spec), 'item')}. ${modelCost(session)}`}
>
  {#if spec && architecture}
    <TimeForecast {session} {spec} {architecture} onfewer={askFewer} />
  {/if}
</Controls>
