<script lang="ts">
  import { totalOf } from '../../experiment/schedule';
  import { counted } from '../../text/units';
  import type { Session } from '../session.svelte';
  import Controls from './Controls.svelte';
  import { loadingAction, modelCost, takenAction } from './model-controls';

  const { session }: { session: Session } = $props();
  const { valid: subject, problem } = $derived(session.checked);
  const phase = $derived(session.model.phase);

  const action = $derived.by(() => {
    if (session.borrower) return takenAction(session);
    if (phase) return loadingAction(phase);
    if (session.benchmark?.status === 'running') return { caption: 'Benchmarking…' };
    if (session.run?.status === 'running') return { caption: 'Pause', act: () => session.pause() };
    if (session.run?.status === 'paused') return { caption: 'Resume', act: () => void session.resume() };
    return { caption: 'Run', act: subject && (() => void session.start()) };
  });
</script>

<Controls
  {action}
  stop={session.isBusy && !session.borrower
    ? { caption: phase ? 'Cancel' : 'Stop', act: () => session.stop() }
    : undefined}
  problem={session.draft.model === '' ? undefined : problem}
  note={subject && `${counted(totalOf(subject), 'item')}. ${modelCost(session)}`}
/>
