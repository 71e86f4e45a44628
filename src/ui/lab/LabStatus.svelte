<script lang="ts">
  import { messageOf } from '../../text/errors';
  import { counted, formatBytes } from '../../text/units';
  import AlternativeButton from '../results/AlternativeButton.svelte';
  import StatusCard from '../results/StatusCard.svelte';
  import StorageTrouble from '../results/StorageTrouble.svelte';
  import { canResume, flaggedLine, labStatus } from '../status';
  import type { LabSession } from './lab-session.svelte';

  const { lab }: { lab: LabSession } = $props();
  const SHOWN_FLAGGED = 20;
  let saving = $state(false);
  const flagged = $derived([...(lab.view?.lab.head.flagged ?? [])]);

  async function save() {
    saving = true;
    try {
      await lab.download();
    } catch (error) {
      lab.error = `Cannot save: ${messageOf(error)}`;
    }
    saving = false;
  }
</script>

<StatusCard
  status={labStatus(lab)}
  backend={lab.isBusy ? lab.session.model.backend : lab.view?.lab.model.backend}
  note={lab.view && `Activations kept: ${formatBytes(lab.view.lab.activationBytes)}. Changing a probe reruns nothing.`}
  warnings={lab.isStarting ? [] : lab.view?.lab.model.warnings}
  error={lab.error ?? lab.view?.lab.fits.error}
>
  <AlternativeButton session={lab.session} />
  {#if lab.view && !lab.isStarting}
    {const { status, results } = $derived(lab.view)}
    {#if canResume(lab.view)}<button class="primary" disabled={lab.session.isBusy} onclick={() => lab.resume()}>
        Resume
      </button>{/if}
    <button disabled={saving || status === 'running' || results.length === 0} onclick={save}>
      {saving ? 'Fitting…' : 'Save results'}
    </button>
  {/if}
</StatusCard>
{#if lab.view}<StorageTrouble view={{ work: lab.view.lab }} onexport={save} />{/if}
{#if flagged.length > 0}
  <details class="problem">
    <summary>Too long for the model, and not asked: {counted(flagged.length, 'question')}. Nothing was cut.</summary>
    {#each flagged.slice(0, SHOWN_FLAGGED) as item (item.id)}<p>{flaggedLine(item)}</p>{/each}
  </details>
{/if}
