<script lang="ts">
  import { downloadBytes, listedModel } from '../../experiment/models';
  import { experimentCells } from '../../experiment/schema';
  import { counted, formatBytes } from '../../text/units';
  import type { Session } from '../session.svelte';
  import Controls from './Controls.svelte';

  const { session }: { session: Session } = $props();
  const { valid: experiment, problem } = $derived(session.checked);
  const phase = $derived(session.model.phase);

  const cost = $derived.by(() => {
    const { model, bits } = session.draft;
    if (model === session.shelf.folder?.source.name) return 'The model is read from its folder.';
    if (session.shelf.recipeOf(model)) return 'There is nothing to download.';
    if (session.model.cached.some((entry) => entry.id === model && entry.bits === bits))
      return 'The model is kept in this browser.';
    const loaded = session.model.ready?.info;
    if (loaded?.name === model && loaded.bits === bits) return 'The model is loaded.';
    const listed = listedModel(model);
    return listed
      ? `Downloads ${formatBytes(downloadBytes(listed, bits))} once.`
      : 'You see the size before any download.';
  });

  const adapterNote = $derived(session.draft.adapter && ` The adapter ${session.draft.adapter} goes over it.`);

  const action = $derived.by(() => {
    if (phase?.name === 'confirming')
      return { caption: `Download ${formatBytes(phase.plan.bytes)}`, act: phase.accept };
    if (phase) return { caption: 'Loading…' };
    if (session.benchmark?.status === 'running') return { caption: 'Benchmarking…' };
    if (session.run?.status === 'running') return { caption: 'Pause', act: () => session.pause() };
    if (session.run?.status === 'paused') return { caption: 'Resume', act: () => session.resume() };
    return { caption: 'Run', act: experiment && (() => void session.start()) };
  });
</script>

<Controls
  {action}
  stop={session.isBusy ? { caption: phase ? 'Cancel' : 'Stop', act: () => session.stop() } : undefined}
  problem={session.draft.model === '' ? undefined : problem}
  note={experiment &&
    `${counted(experimentCells(experiment).length * experiment.perCell, 'item')}. ${cost}${adapterNote}`}
/>
