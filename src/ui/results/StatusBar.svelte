<script lang="ts">
  import { shortName } from '../../experiment/models';
  import type { Session } from '../session.svelte';
  import { backendLine, statusOf } from '../status';

  const { session }: { session: Session } = $props();
  const status = $derived(statusOf(session));
  const backend = $derived(session.model.phase ? session.model.backend : session.run?.model.backend);
  let saving = $state(false);

  async function save(model: string) {
    saving = true;
    const text = await session.runFileText().finally(() => (saving = false));
    const href = URL.createObjectURL(new Blob([text ?? ''], { type: 'application/json' }));
    Object.assign(document.createElement('a'), { href, download: `${shortName(model)}.run.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
</script>

<section class="card" aria-label="Progress">
  <div class="line">
    <p class="state"><strong role="status">{status.headline}</strong> <span>{status.detail}</span></p>
    {#if backend}<p class="note"><b>{backendLine(backend)}</b> {backend.reason}</p>{/if}
    {#if session.run && !session.model.phase}
      {const { status, results, model } = $derived(session.run)}
      <button disabled={saving || status === 'running' || results.length === 0} onclick={() => save(model.name)}>
        {saving ? 'Fitting…' : 'Save run'}
      </button>
    {/if}
  </div>
  <div
    class="track"
    role="progressbar"
    aria-label={status.headline}
    aria-valuenow={status.fraction && Math.round(100 * status.fraction)}
  >
    <div class={{ waiting: status.fraction === undefined }} style:width="{100 * (status.fraction ?? 1)}%"></div>
  </div>
  {#if session.model.ready?.info.unkept}
    <p class="note">This browser had no room for the model, so it runs from memory and will not be kept.</p>
  {/if}
  {#if session.error}<p class="problem" role="alert">{session.error}</p>{/if}
</section>

<style>
  section {
    display: grid;
    gap: 0.5rem;
    padding-block: 0.6rem 0.8rem;
  }
  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.4rem 1rem;
    min-height: 2rem;
  }
  .state {
    flex: auto;
  }
  strong {
    margin-right: 0.5rem;
    font-weight: 620;
  }
  span {
    color: var(--muted);
  }
  b {
    margin-right: 0.2rem;
    padding: 0.15rem 0.5rem;
    border-radius: 1rem;
    background: var(--accent-wash);
    color: var(--accent);
    font-weight: 560;
  }
  button {
    padding-block: 0.2rem;
  }
  .track {
    overflow: hidden;
    border-radius: 2px;
    background: var(--line);
  }
  .track div {
    height: 4px;
    background: var(--accent);
  }
  .waiting {
    opacity: 0.3;
  }
</style>
