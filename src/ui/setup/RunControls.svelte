<script lang="ts">
  import { listedModel } from '../../experiment/models';
  import { experimentCells } from '../../experiment/schema';
  import { counted, formatBytes } from '../../text/units';
  import type { Session } from '../session.svelte';

  const { session }: { session: Session } = $props();
  const { experiment, problem } = $derived(session.checked);
  const phase = $derived(session.model.phase);

  const cost = $derived.by(() => {
    const { model, bits } = session.draft;
    if (model === session.folder?.name) return 'The model is read from its folder.';
    if (session.model.cached.some((entry) => entry.id === model && entry.bits === bits))
      return 'The model is kept in this browser.';
    const loaded = session.model.ready?.info;
    if (loaded?.name === model && loaded.bits === bits) return 'The model is loaded.';
    const listed = listedModel(model);
    return listed ? `Downloads ${formatBytes(listed.downloadBytes)} once.` : 'You see the size before any download.';
  });

  /** One button throughout, so that it keeps the keyboard's focus. */
  const action = $derived.by(() => {
    if (phase?.name === 'confirming')
      return { caption: `Download ${formatBytes(phase.plan.bytes)}`, act: phase.accept };
    if (phase) return { caption: 'Loading…' };
    if (session.run?.status === 'running') return { caption: 'Pause', act: () => session.pause() };
    if (session.run?.status === 'paused') return { caption: 'Resume', act: () => session.resume() };
    return { caption: 'Run', act: experiment && (() => void session.start()) };
  });
</script>

<div class="controls">
  {#if problem && session.draft.model !== ''}<p class="problem" role="alert">{problem}</p>{/if}
  <div class="buttons">
    <button class="primary" disabled={!action.act} onclick={action.act}>{action.caption}</button>
    {#if session.isBusy}<button onclick={() => session.stop()}>{phase ? 'Cancel' : 'Stop'}</button>{/if}
  </div>
  {#if experiment}
    <p class="note">{counted(experimentCells(experiment).length * experiment.perCell, 'item')}. {cost}</p>
  {/if}
</div>

<style>
  .controls {
    position: sticky;
    bottom: 0;
    display: grid;
    gap: 0.45rem;
    padding: 0.85rem 1.25rem;
    border-top: 1px solid var(--line);
    background: var(--card);
  }
  .buttons {
    display: flex;
    gap: 0.5rem;
  }
  button {
    padding: 0.6rem 1.1rem;
  }
  .primary {
    flex: 1;
  }
</style>
