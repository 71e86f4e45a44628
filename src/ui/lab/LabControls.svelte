<script lang="ts">
  import { itemCount } from '../../runs/lab/plan';
  import { storeBytes } from '../../probes/lab/places';
  import { counted, formatBytes } from '../../text/units';
  import Controls from '../setup/Controls.svelte';
  import { loadingAction, modelCost, takenAction } from '../setup/model-controls';
  import type { LabSession } from './lab-session.svelte';

  const { lab }: { lab: LabSession } = $props();
  const { valid: settings, problem } = $derived(lab.checked);
  const { session, shape } = $derived({ session: lab.session, shape: lab.shape });

  const note = $derived.by(() => {
    if (!settings) return undefined;
    const items = itemCount(lab.sources, settings.perSet);
    const size = shape
      ? `take up to ${formatBytes(storeBytes(shape, settings.sites, items))}`
      : 'are sized once the model is read';
    return `${counted(items, 'item')}, whose activations ${size}. ${modelCost(session)}`;
  });

  const action = $derived.by(() => {
    if (lab.isStarting || (lab.isBusy && session.model.phase)) return loadingAction(session.model.phase);
    const { status, lab: current } = lab.view ?? {};
    if (status === 'running') return { caption: 'Pause', act: () => current?.job?.pause() };
    if (status === 'paused') return { caption: 'Resume', act: () => void current?.resume() };
    if (session.isBusy) return session.borrower === 'Probes' ? { caption: 'Stopping…' } : takenAction(session);
    if (lab.sets.isLoading) return { caption: 'Downloading sets…' };
    return { caption: 'Run', act: settings && (() => void lab.start()) };
  });

  const stop = $derived.by(() => {
    if (lab.isBusy) return { caption: lab.isStarting ? 'Cancel' : 'Stop', act: () => lab.stop() };
    return lab.sets.isLoading ? { caption: 'Cancel', act: () => lab.sets.cancelDownloads() } : undefined;
  });
</script>

<Controls {action} {stop} problem={session.draft.model === '' || lab.sets.isLoading ? undefined : problem} {note} />
