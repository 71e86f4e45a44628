<script lang="ts">
  import { shortName } from '../../runs/models/listed';
  import { messageOf } from '../../text/errors';
  import CopyButton from '../controls/CopyButton.svelte';
  import Menu from '../controls/Menu.svelte';
  import type { ExportKind } from '../runs/exports';
  import type { Session } from '../session.svelte';
  import { canResume, statusOf } from '../status';
  import { linkTo } from '../views';
  import AlternativeButton from './AlternativeButton.svelte';
  import StatusCard from './StatusCard.svelte';
  import StorageTrouble from './StorageTrouble.svelte';

  const { session }: { session: Session } = $props();
  const UNKEPT = 'This browser had no room for the model, so it runs from memory and will not be kept.';
  let saving = $state(false);
  const run = $derived(session.run);

  const note = $derived.by(() => {
    const { substitution, model, draft } = session;
    const substituted =
      substitution?.model === draft.model &&
      `${shortName(substitution.refused)} could not be had, so the page turned to its safetensors.`;
    return [substituted, model.ready?.info.unkept && UNKEPT].filter(Boolean).join(' ');
  });

  async function save(kind: ExportKind) {
    saving = true;
    try {
      if (run) await (await import('../runs/exports')).exportRun(run.open, session.draft.position, kind);
    } catch (error) {
      session.error = `Cannot export the run: ${messageOf(error)}`;
    }
    saving = false;
  }

  const exports = $derived.by(() => {
    const [hasItems, hasActivations] = [Boolean(run?.results.length), run?.open.canGrow];
    const entry = (kind: ExportKind, caption: string, hint: string) => ({ caption, hint, act: () => save(kind) });
    return [
      entry('report', 'HTML report', 'One file with the figures, to send or print'),
      entry('cells', 'Cells as CSV', 'Accuracy and intervals, for a spreadsheet'),
      hasItems && entry('items', 'Items as CSV', 'Every prompt and answer'),
      hasActivations && entry('withActivations', 'Run with activations', 'Larger. It can be resumed and probed anew'),
      hasActivations && entry('activations', 'Activations as safetensors', 'For your own probes in Python'),
    ].filter((own) => typeof own === 'object');
  });
</script>

<StatusCard
  status={statusOf(session)}
  backend={session.model.phase ? session.model.backend : (run?.open.latestBackend ?? run?.open.model.backend)}
  {note}
  warnings={session.model.phase ? [] : run?.open.model.warnings}
  error={session.error}
>
  <AlternativeButton {session} />
  {#if run && !session.model.phase}
    {const disabled = $derived(saving || run.status === 'running' || (run.results.length === 0 && !run.open.counts))}
    {#if canResume(run) && run.open.canGrow}
      <button class="primary" disabled={session.isBusy} onclick={() => session.resume()}>Resume</button>
    {/if}
    {#if !run.spec.origin}<CopyButton caption="Copy link" text={() => linkTo('run', run.spec.experiment)} />{/if}
    <button {disabled} onclick={() => save('run')}>{saving ? 'Saving…' : 'Save run'}</button>
    <Menu label="Export" {disabled} entries={exports} />
  {/if}
</StatusCard>
{#if run}<StorageTrouble view={{ work: run.open }} onexport={() => save('withActivations')} />{/if}
