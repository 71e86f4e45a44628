<script lang="ts">
  import { shortName } from '../../experiment/models';
  import { download } from '../downloads';
  import type { Session } from '../session.svelte';
  import { statusOf } from '../status';
  import StatusCard from './StatusCard.svelte';

  const { session }: { session: Session } = $props();
  const UNKEPT = 'This browser had no room for the model, so it runs from memory and will not be kept.';
  let saving = $state(false);

  async function save(model: string) {
    saving = true;
    const text = await session.runFileText().finally(() => (saving = false));
    download(`${shortName(model)}.run.json`, new Blob([text ?? ''], { type: 'application/json' }));
  }
</script>

<StatusCard
  status={statusOf(session)}
  backend={session.isBusy ? session.model.backend : session.run?.model.backend}
  note={session.model.ready?.info.unkept ? UNKEPT : undefined}
  error={session.error}
>
  {#if session.run && !session.model.phase}
    {const { status, results, model } = $derived(session.run)}
    <button disabled={saving || status === 'running' || results.length === 0} onclick={() => save(model.name)}>
      {saving ? 'Fitting…' : 'Save run'}
    </button>
  {/if}
</StatusCard>
